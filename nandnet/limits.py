"""The stated limits. Input past one is refused before memory is spent on it."""

MAX_GATES = 2_000_000  # after expanding blocks; the max_gates option raises it
MAX_BLOCK_DEPTH = 100
MAX_TABLE_INPUTS = 24
MAX_DRAWN_NEURONS = 1_000
MAX_NUMBER_DIGITS = 1_000
