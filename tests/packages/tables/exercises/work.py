def monthly(sales, prices):
    """Return the takings of each shop in each month, and those of each sale."""
    raise NotImplementedError
