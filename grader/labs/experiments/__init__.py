"""One module for each lab. Every claim about a figure is worked out from the results that it shows."""
