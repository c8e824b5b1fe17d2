"""Jobs on code that is the user's own, and so may run on a system with no sandbox."""

from dataclasses import replace
from typing import Any

from ..course.folder import Course
from .execution import sandbox
from .pool import Job, Pool


def results(course: Course, jobs: list[Job], task: str = "worker.grade") -> list[Any]:
    """In the order of the jobs."""
    limits = replace(course.limits, isolamento=course.limits.isolamento and sandbox.available())
    with Pool(jobs, limits, course.root, task) as pool:
        by_position = dict(pool)
    return [by_position[at] for at in range(len(jobs))]
