"""Presents records. Whatever came from a student is text here, never markup."""
