"""Keeps a student's workspace, their progress and their review schedule."""
