"""Runs learners' old code, for a course that sets `legacy`.

The host converts the source with `python2`. The worker uses the other modules as it loads that source: `old_division`
and `old_calls` only for code that has crashed without them.
"""
