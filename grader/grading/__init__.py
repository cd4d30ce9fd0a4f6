"""Runs an exercise's checks on a student's function, compares and scores."""
