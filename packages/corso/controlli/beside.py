"""Under the grader a student's object lives in another process, and some work must go to it."""

from collections.abc import Callable
from typing import Any


def run_beside(work: Callable[..., Any], item: Any, *arguments: Any) -> Any:
    """`work(item, *arguments)`, in the process that holds the item."""
    forward = getattr(item, "_run_beside", None)
    return forward(work, *arguments) if forward else work(item, *arguments)
