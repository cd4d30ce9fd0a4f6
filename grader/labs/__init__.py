"""Experiments that run a student's own functions on real images."""
