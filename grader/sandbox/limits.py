"""Sets what a worker may use. docs/security.md states these for users."""

SECONDS = 5.0
IMPORT_SECONDS = 120  # This is for importing the course's packages, before any student code runs.
MEMORY_MB = 1024
FILE_BYTES = 16 * 2**20
SCRATCH_BYTES = 64 * 2**20
SCRATCH_FILES = 1_000
OPEN_FILES = 64
THREADS = 64
REPLY_BYTES = 64 * 2**20
OUTPUT_CHARACTERS = 600
ERROR_CHARACTERS = 2_000

# A busy machine gets this many times the limit, and at least this long, to give a worker its time.
BUSY_FACTOR = 20
BUSY_SECONDS = 2.0
