"""Sets what a worker may use. docs/security.md states these for users."""

SECONDS = 5.0
IMPORT_SECONDS = 120  # This is for importing the course's packages, before any student code runs.
TRIAL_SECONDS = 0.3  # Top-level code that shares no name with a graded function gets this long in all.
MEMORY_MB = 1024
FILE_BYTES = 16 * 2**20
SCRATCH_BYTES = 64 * 2**20
SCRATCH_FILES = 1_000
OPEN_FILES = 64
THREADS = 64
REPLY_BYTES = 64 * 2**20
OUTPUT_CHARACTERS = 600
ERROR_CHARACTERS = 2_000

# A traced run ends at any of these.
TRACE_SECONDS = 1.0
TRACE_STEPS = 2_000
TRACE_DEPTH = 30
TRACE_EVENTS = 20_000
TRACE_ENTRIES = 100_000  # These are the numbers in all of its values together.
TRACE_VALUE_ENTRIES = 2_000  # Of a larger value, only the type and the shape are kept.

# A busy machine gets this many times the limit, and at least this long, to give a worker its time.
BUSY_FACTOR = 20
BUSY_SECONDS = 2.0
