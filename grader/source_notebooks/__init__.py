"""Reads an instructor's nbgrader or Otter notebook, and finds its cells in a student's. It runs no code."""
