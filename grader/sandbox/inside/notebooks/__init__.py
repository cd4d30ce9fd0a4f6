"""The two workers that grade a notebook, which cell_messages.py introduces."""
