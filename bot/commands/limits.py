"""How much one command may hold."""

MOST_CHARACTERS = 40_000
LARGEST_COUNT = 10**15
DEEPEST_NESTING = 10
MOST_MEASURES = 12
MOST_TAGS = 4
LONGEST_NAME = 64
LONGEST_QUERY = 500
LONGEST_NOTE = 4_000
LONGEST_LINK = 2_000
LARGEST_ID = 2**31 - 1
MOST_MENTIONS = 10
MOST_FILES = 10

MOST_GRADE_WORDS = 50
MOST_UNUSED = 20
"""Of a sentence's words that have no part in its recording, so many are kept."""
