"""Says in a beginner's words what did not fit in a crash. `rules.py` lists the wordings."""
