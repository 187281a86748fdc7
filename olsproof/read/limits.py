"""The sizes past which a file or a formula is refused."""

FILE_BYTES = 32 * 2**20
INCLUDE_DEPTH = 20
INCLUDED_FILES = 2_000
DOCUMENT_BLOCKS = 200_000
DOCUMENT_TOKENS = 1_500_000
FORMULA_CHARACTERS = 50_000
NESTING = 60  # brackets, groups and environments inside one another
MACRO_TOKENS = 20_000  # tokens that the macros of one formula may produce


class ReadError(Exception):
    """A file cannot be read or edited. The message is for the user, and does not repeat the path."""


class MissingFileError(ReadError):
    """No file has that path."""


class LimitError(Exception):
    """A formula or a document is past a limit. The message says which."""
