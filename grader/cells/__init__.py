"""Grades a notebook by the test cells of an instructor's nbgrader or Otter notebook."""
