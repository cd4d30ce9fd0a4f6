"""Grades a whole class: from an LMS's download to marks, feedback and what to teach again."""
