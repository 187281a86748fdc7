"""What a document has stated so far, how long each fact lasts, and which facts bear on a claim."""
