"""The most that seedset reads. Each is far above real use, and is there so that a bad file is refused quickly."""

DOCUMENT_CHARACTERS = 20_000_000
LINE_BYTES = 100_000_000
FILE_BYTES = 500_000_000  # of a file that must be held whole
UNPACKED_BYTES, UNPACKED_RATIO = 100_000_000, 200  # A file may unpack to so many bytes, or so many times its size.
NESTING = 5  # archives and attachments inside one another
BARREN_ROWS = 100_000  # lines or rows on end that hold no document
PARSER_SECONDS = 60.0  # for one document
PARSER_BYTES = 4_000_000_000
