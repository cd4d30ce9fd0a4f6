"""Finds facts of a run that need no reference, such as a value that is never read, and tests whether they matter."""
