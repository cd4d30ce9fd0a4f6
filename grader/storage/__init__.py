"""Reads and writes files safely: versioned documents, databases, spreadsheets and the outputs of commands."""
