"""Normalising and dropout."""
