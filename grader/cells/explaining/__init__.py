"""Explains a failed test cell with the detectors that explain a function, and the instructor's solution as reference.

`dataflow.py` finds the statements that make a name, `excerpts.py` makes a program of them, `probes.py` makes an
ordinary exercise of the solution's, `causes.py` diagnoses it, and `secrecy.py` keeps what a student may be told.
"""
