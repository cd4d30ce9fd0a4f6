"""Reads Otter Assign's format."""
