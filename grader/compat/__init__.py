"""Runs learners' old code, for a course that sets `legacy`.

The host converts the source with `python2`. The worker uses `old_names`, `old_indexing` and `old_division` as it
loads that source.
"""
