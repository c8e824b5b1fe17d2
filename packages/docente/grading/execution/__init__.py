"""Runs a notebook's steps and checks.

`verdicts` decides which `sitting`s to hold. In each, the `judge` reaches the `student` process,
in its `sandbox`, through `session` and `wire`.
"""
