"""Finds and loads a course: a built-in one, an instructor's folder, or a handout's practice data."""
