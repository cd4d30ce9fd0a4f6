"""Runs untrusted code. `inside/` is the worker's side, `messages` and `wire` are shared, the rest is host."""
