"""Says why a function is wrong. Nothing here changes a score."""
