"""Finds a student's functions in files, notebooks and archives. Their code is parsed here, never run."""
