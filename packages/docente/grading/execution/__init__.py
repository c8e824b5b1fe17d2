"""Runs a notebook's steps and checks.

`calibration` decides where each check runs, and `verdicts` holds the `sitting`s for that. In each,
the `judge` reaches the `student` process, in its `sandbox`, through `session` and `wire`.
The `nursery` forks that process. Afterwards `mending` tries `edits` of what failed.
"""
