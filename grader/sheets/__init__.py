"""Spreadsheets that instructors bring and get: rosters, responses, overrides and gradebooks."""
