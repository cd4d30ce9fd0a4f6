"""Two layers and more."""
