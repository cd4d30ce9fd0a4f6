"""Marks an exam: its response sheet and the files of online papers, into scores, feedback and LMS imports."""
