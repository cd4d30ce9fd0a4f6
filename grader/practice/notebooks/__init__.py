"""Notebooks as a way to work: `writing` makes one of a chapter's stub, and `kernel` follows one as it is run."""
