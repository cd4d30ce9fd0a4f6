"""Answers that a person marks: the marks that the class keeps, the sheet for them, and a page for each question."""
