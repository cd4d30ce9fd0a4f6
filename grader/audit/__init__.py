"""Proves a course: right answers pass, wrong ones are caught and named, and the seed makes no difference."""
