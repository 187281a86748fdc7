"""Matrices as grids of blocks, each a polynomial in its row and column; inverses and determinants."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from .chains import Chain, Delta, Letter, Word, chain, delta, transposed, width
from .elementary import power
from .poly import Atom, LimitError, Poly, UndecidedError, memoised
from .quotients import factor_power, factors, reciprocal
from .sums import multiply, total, totals
from .transform import Array, Dummy, Symbol, Transform, array, fresh, opened, substitute, up_to

Size = Poly | None  # None is a single row or column, which has no index
ROW, COLUMN, INNER = "row", "column", "inner"
MAX_WRITTEN_SIZE = 60
MAX_EXPANDED_SIZE = 7  # of a written-out matrix whose determinant or inverse is needed


def axis(size: Poly, label: str) -> Dummy:
    """The index along one side of a block. These dummies occur free only in the cells of a grid."""
    return size.ring.atom(Dummy, up_to(size), label)


def index(size: Size, label: str) -> Poly | None:
    return None if size is None else axis(size, label).poly


def axes_of(cell: Poly) -> tuple[Size, Size]:
    """The sizes of the row and column indices that a cell depends on."""
    sizes = {atom.label: atom.domain.upper for atom in sorted(cell.free) if isinstance(atom, Dummy)}
    return sizes.get(ROW), sizes.get(COLUMN)


def _moved(cell: Poly, *moves: tuple[Size, str, Poly | None]) -> Poly:
    return substitute(cell, {axis(size, old): new for size, old, new in moves if size is not None and new is not None})


@memoised
def _contracted(first: Poly, second: Poly, size: Poly) -> Poly:
    """The sum over the column of one cell and the row of another. Where both are sums of words, these just join."""
    left, right = _by_words(first, axis(size, COLUMN)), _by_words(second, axis(size, ROW))
    if left is None or right is None:
        k = axis(size, INNER)
        return total(k, _moved(first, (size, COLUMN, k.poly)) * _moved(second, (size, ROW, k.poly)))
    return size.ring.sum(
        [a * b * chain(row, start + transposed(end), column) for a, row, start in left for b, column, end in right]
    )


def _by_words(cell: Poly, end: Dummy) -> list[tuple[Poly, Poly | None, Word]] | None:
    """The coefficient, far end and word of each term, if an index occurs only as the end of one word in each."""
    found = []
    for monomial, coefficient in cell.separate(lambda atom: end in atom.free).items():
        atom, exponent = monomial[0] if len(monomial) == 1 else (None, 0)
        if exponent != 1 or not isinstance(atom, Chain) or any(end in letter.free for letter, _ in atom.word):
            return None
        far, word, near = atom.readings()[atom.column is not end.poly]
        if near is not end.poly or width(word) is not end.domain.upper or (far is not None and end in far.free):
            return None
        found.append((coefficient, far, word))
    return found


class Grid(NamedTuple):
    heights: tuple[Size, ...]
    widths: tuple[Size, ...]
    cells: tuple[tuple[Poly, ...], ...]

    @staticmethod
    def of(cell: Poly, rows: Size = None, columns: Size = None) -> Grid:
        return Grid((rows,), (columns,), ((cell,),))

    @staticmethod
    def build(heights: Sequence[Size], widths: Sequence[Size], cell: Callable[[int, int], Poly]) -> Grid:
        cells = tuple([tuple([cell(r, c) for c in range(len(widths))]) for r in range(len(heights))])
        return Grid(tuple(heights), tuple(widths), cells)

    def map(self, change: Callable[[Poly], Poly]) -> Grid:
        return Grid(self.heights, self.widths, tuple([tuple(map(change, row)) for row in self.cells]))

    def blocks(self) -> Iterator[tuple[Poly, Size, Size]]:
        for r, c in product(range(len(self.heights)), range(len(self.widths))):
            yield self.cells[r][c], self.heights[r], self.widths[c]

    def transposed(self) -> Grid:
        def cell(c: int, r: int) -> Poly:
            rows, columns = self.heights[r], self.widths[c]
            return _moved(self.cells[r][c], (rows, ROW, index(rows, COLUMN)), (columns, COLUMN, index(columns, ROW)))

        return Grid.build(self.widths, self.heights, cell)

    def with_heights(self, heights: tuple[Size, ...]) -> Grid:
        """The same matrix, cut into these rows of blocks."""
        if heights == self.heights:
            return self
        rows, wanted = [], list(heights)
        for size, cells in zip(self.heights, self.cells, strict=True):
            if wanted[:1] == [size]:
                rows.append(cells)
                del wanted[0]
                continue
            count = None if size is None else size.whole_number
            if size is None or count is None or wanted[:count] != [None] * count:
                raise UndecidedError("two matrices are cut into blocks that do not line up")
            rows += [tuple(_moved(cell, (size, ROW, size.ring.number(k + 1))) for cell in cells) for k in range(count)]
            del wanted[:count]
        return Grid(heights, self.widths, tuple(rows))

    def cut(self, heights: tuple[Size, ...], widths: tuple[Size, ...]) -> Grid:
        grid = self.with_heights(heights)
        return grid if widths == self.widths else grid.transposed().with_heights(widths).transposed()

    def __add__(self, other: Grid) -> Grid:  # type: ignore[override]
        return entrywise(self, other, Poly.__add__)

    def __matmul__(self, other: Grid) -> Grid:
        inner = common_cut(self.widths, other.heights)
        left, right = self.cut(self.heights, inner), other.cut(inner, other.widths)

        def term(first: Poly, second: Poly, size: Size) -> Poly:
            return first * second if size is None else _contracted(first, second, size)

        def cell(r: int, c: int) -> Poly:
            terms = [term(left.cells[r][k], right.cells[k][c], size) for k, size in enumerate(inner)]
            return terms[0].ring.sum(terms)

        return Grid.build(left.heights, right.widths, cell)

    def square(self) -> Grid:
        sizes = common_cut(self.heights, self.widths)
        return self.cut(sizes, sizes)

    def entry(self, row: Poly, column: Poly) -> Poly:
        """Within one block of symbolic size, an index past the end gives an arbitrary value."""
        cell = self.cells[0][0]
        if len(self.heights) > 1:
            written = self.with_heights(_single_lines(self.heights))
            picked = [Grid((None,), self.widths, (cells,)).entry(cell.ring.one, column) for cells in written.cells]
            weights = [delta(row - place) for place in range(1, len(picked) + 1)]
            if not any(weights):
                raise UndecidedError("an index lies outside its matrix")
            return cell.ring.sum(map(Poly.__mul__, weights, picked))
        if len(self.widths) > 1:
            return self.transposed().entry(column, row)
        return _moved(cell, (self.heights[0], ROW, row), (self.widths[0], COLUMN, column))

    def trace(self) -> Poly:
        grid, terms = self.square(), []
        for place, size in enumerate(grid.heights):
            cell = grid.cells[place][place]
            terms.append(
                cell if size is None else total(axis(size, ROW), _moved(cell, (size, COLUMN, index(size, ROW))))
            )
        return terms[0].ring.sum(terms)

    def arrays(self) -> list[Poly]:
        """The blocks as arguments of an operator."""
        return [
            array(
                [axis(size, label) for size, label in ((rows, ROW), (columns, COLUMN)) if size is not None], cell
            ).poly
            for cell, rows, columns in self.blocks()
        ]


def _single_lines(sizes: tuple[Size, ...]) -> tuple[Size, ...]:
    counts = [1 if size is None else size.whole_number for size in sizes]
    if not all(counts) or sum(filter(None, counts)) > MAX_WRITTEN_SIZE:
        raise UndecidedError("two matrices are cut into blocks that do not line up")
    return (None,) * sum(filter(None, counts))


def common_cut(first: tuple[Size, ...], second: tuple[Size, ...]) -> tuple[Size, ...]:
    return first if first == second else _single_lines(first)


def entrywise(first: Grid, second: Grid, operation: Callable[[Poly, Poly], Poly]) -> Grid:
    heights, widths = common_cut(first.heights, second.heights), common_cut(first.widths, second.widths)
    a, b = first.cut(heights, widths), second.cut(heights, widths)
    return Grid.build(heights, widths, lambda r, c: operation(a.cells[r][c], b.cells[r][c]))


def identity(one: Poly, sizes: tuple[Size, ...]) -> Grid:
    def cell(r: int, c: int) -> Poly:
        size = sizes[r]
        return one * 0 if r != c else one if size is None else delta(axis(size, ROW).poly - axis(size, COLUMN).poly)

    return Grid.build(sizes, sizes, cell)


def word_grid(word: Word, rows: Size, columns: Size) -> Grid:
    return Grid.of(chain(index(rows, ROW), word, index(columns, COLUMN)), rows, columns)


class Inverse(Letter):
    """The inverse of a sum of words, or of a word that is no product of square ones."""

    def define(self, size: Poly, base: Array, inverts: Word, symmetric: bool) -> None:  # type: ignore[override]
        super().define(Inverse, size, size, base.poly)
        self.inverts, self.symmetric = inverts, symmetric

    @property
    def base(self) -> Grid:
        return _grid_of(self.parts[0])

    def changed(self, change: Transform) -> Letter | None:
        return self if change(self.parts[0]) == self.parts[0] else None

    def splice(self, change: Transform, around: Chain, place: int) -> Poly:
        inverted = inverse(_grid_of(change(self.parts[0])))
        inverted = inverted.transposed() if around.word[place][1] else inverted
        taken = set(around.free).union(change.values, *[value.free for value in change.values.values()])
        ends, outside = hole(around.row, around.word, around.column, place, place + 1, taken)
        return totals([end for end in ends if end], change(outside) * inverted.entry(*[(e or self).poly for e in ends]))


def hole(
    row: Poly | None, word: Word, column: Poly | None, start: int, stop: int, taken: set[Atom]
) -> tuple[list[Dummy | None], Poly]:
    """Cut some letters out of a chain: it is the sum, over two indices, of their entry times what is returned."""
    ring = word[0][0].ring
    sizes = width(transposed(word[start:stop])), width(word[start:stop])
    ends: list[Dummy | None] = []
    for size in sizes:
        ends.append(None if size is None else fresh(ring, up_to(size), taken.union(filter(None, ends))))
    first, last = (None if end is None else end.poly for end in ends)

    def piece(left: Poly | None, letters: Word, right: Poly | None) -> Poly:
        return (
            chain(left, letters, right)
            if letters
            else ring.one
            if left is None or right is None
            else delta(left - right)
        )

    if column is None and width(word) is not None:  # a trace
        return ends, piece(last, word[stop:] + word[:start], first)
    return ends, piece(row, word[:start], first) * piece(last, word[stop:], column)


def _grid_of(argument: Poly) -> Grid:
    binder = argument.atom
    assert isinstance(binder, Array)
    size = binder.bound[0].domain.upper
    assert size is not None
    variables, body = opened(binder, ())
    return Grid.of(
        substitute(body, {variables[0]: axis(size, ROW).poly, variables[1]: axis(size, COLUMN).poly}), size, size
    )


def _content(cell: Poly, size: Poly) -> tuple[Poly, Poly]:
    """A scalar, and the matrix that it multiplies."""
    number, powers = factors(cell)
    if not number:
        raise UndecidedError("it inverts a zero matrix")
    parts = [cell.ring.one * number, cell.ring.one]
    for factor, count in powers.items():
        parts[not factor.free.isdisjoint((axis(size, ROW), axis(size, COLUMN)))] *= factor_power(factor, count)
    return parts[0], parts[1]


def square_words(cell: Poly, size: Poly) -> list[Word] | None:
    """A single word as a product of the shortest square words."""
    row, column = index(size, ROW), index(size, COLUMN)
    atom = cell.atom
    for first, word, last in atom.readings() if isinstance(atom, Chain) else ():
        if (first, last) == (row, column) and not any(
            letter.free & (row.free | column.free) for letter, _ in word if row and column
        ):
            cuts = [0, *[place + 1 for place in range(len(word)) if width(word[: place + 1]) == size]]
            return [word[start:stop] for start, stop in pairwise(cuts)]
    return None


def _diagonal(cell: Poly, size: Poly) -> Poly | None:
    """The entries of a diagonal matrix, by their row."""
    if not any(isinstance(atom, Delta) for atom in cell.atoms):
        return None
    on = delta(axis(size, ROW).poly - axis(size, COLUMN).poly).atom
    assert isinstance(on, Delta)
    diagonal = all((on, 1) in monomial for monomial in cell.terms)
    return _moved(cell, (size, COLUMN, index(size, ROW))) if diagonal else None


def _upright(cell: Poly, size: Poly) -> tuple[Poly, Grid, bool, bool]:
    """One choice between a matrix and its transpose, without its scalar factor; whether it is turned, or symmetric."""
    turned = Grid.of(cell, size, size).transposed().cells[0][0]
    (scalar, core), (other_scalar, other_core) = _content(cell, size), _content(turned, size)
    if other_core.order < core.order:
        return other_scalar, Grid.of(other_core, size, size), True, False
    return scalar, Grid.of(core, size, size), False, turned == cell


def inverse(matrix: Grid) -> Grid:
    """The caller knows that the matrix is invertible."""
    grid = matrix.square()
    size, cell = grid.heights[0], grid.cells[0][0]
    if size is None or len(grid.heights) > 1:
        rows = _written(grid)
        scale = reciprocal(_expand(rows))
        sizes = (None,) * len(rows)
        return Grid.build(sizes, sizes, lambda r, c: _cofactor(rows, c, r) * scale)
    unit = identity(cell.ring.one, (size,))
    diagonal = _diagonal(cell, size)
    if diagonal is not None:
        return unit.map(lambda on: on * reciprocal(diagonal))
    scalar, core = _content(cell, size)
    words = square_words(core, size)
    result = unit.map(lambda on: on * reciprocal(scalar))
    for part in [word_grid(word, size, size) for word in words] if words else [Grid.of(core, size, size)]:
        result = _inverse_letter(part.cells[0][0], size) @ result
    return result


def _inverse_letter(cell: Poly, size: Poly) -> Grid:
    scalar, core, turned, symmetric = _upright(cell, size)
    (word,) = square_words(core.cells[0][0], size) or [()]
    if len(word) == 1 and isinstance(word[0][0], Inverse):
        found = word[0][0].base.transposed() if word[0][1] else word[0][0].base
    else:
        letter = cell.ring.atom(Inverse, size, core.arrays()[0].atom, word, symmetric)
        found = word_grid(((letter, False),), size, size)
    return (found.transposed() if turned else found).map(lambda entry: entry * reciprocal(scalar))


class Determinant(Symbol):
    def rebuild(self, change: Transform) -> Poly:
        return determinant(_grid_of(change(self.parts[0])))


def determinant(matrix: Grid) -> Poly:
    grid = matrix.square()
    size, cell, count = grid.heights[0], grid.cells[0][0], len(grid.heights)
    ring = cell.ring
    if count > 1 and any(grid.heights):
        below, above = (
            [grid.cells[r][c] for r in range(count) for c in range(count) if (r - c) * s > 0] for s in (1, -1)
        )
        if not any(below) or not any(above):
            return ring.product(determinant(Grid.of(grid.cells[k][k], h, h)) for k, h in enumerate(grid.heights))
    if size is None or count > 1:
        return _expand(_written(grid))
    diagonal = _diagonal(cell, size)
    if diagonal is not None:
        return multiply(axis(size, ROW), diagonal) if diagonal else diagonal
    scalar, core = _content(cell, size)
    words = square_words(core, size)
    if not words:
        other, upright, _, _ = _upright(core, size)
        return power(scalar * other, size) * ring.atom(Determinant, Determinant, *upright.arrays()).poly
    result = power(scalar, size)
    for word in words:
        letter = word[0][0]
        if len(word) == 1 and isinstance(letter, Inverse):
            result *= reciprocal(determinant(letter.base))
        else:
            result *= ring.atom(
                Determinant, Determinant, *word_grid(min(word, transposed(word)), size, size).arrays()
            ).poly
    return result


Rows = tuple[tuple[Poly, ...], ...]


def _written(grid: Grid) -> Rows:
    lines = _single_lines(grid.heights)
    if len(lines) > MAX_EXPANDED_SIZE:
        raise LimitError("a written-out matrix is too large")
    return grid.cut(lines, lines).cells


def _expand(rows: Rows) -> Poly:
    return rows[0][0].ring.sum(cell * _cofactor(rows, 0, place) for place, cell in enumerate(rows[0]) if cell)


def _cofactor(rows: Rows, row: int, column: int) -> Poly:
    minor = tuple(cells[:column] + cells[column + 1 :] for place, cells in enumerate(rows) if place != row)
    return (_expand(minor) if minor else rows[0][0].ring.one) * (-1 if (row + column) % 2 else 1)
