"""The mathematics of the course, as short pure NumPy functions. One module per chapter."""
