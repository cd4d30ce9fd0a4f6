"""Each lab has a module here. Every claim about a figure is worked out from the results that it shows."""
