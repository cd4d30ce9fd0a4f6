"""Shows a lab's report as a page, as a summary in the terminal, and as JSON."""
