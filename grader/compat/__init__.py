"""Runs learners' old code, for a course that sets `legacy`.

The host converts the source with `python2`. The worker uses `old_names` and `old_indexing` as it loads that source.
"""
