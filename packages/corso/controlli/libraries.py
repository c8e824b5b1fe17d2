"""Notices when a library does the job that an exercise asks of the student."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from .failure import ControlloFallito

SOLVERS = (
    *(f"sklearn.{name}" for name in ("linear_model", "model_selection", "metrics", "calibration")),
    *(f"sklearn.{name}" for name in ("svm", "neural_network", "preprocessing._encoders")),
    *(f"statsmodels.{name}" for name in ("regression", "discrete", "genmod")),
    "scipy.optimize",
)
DELEGATED = "il calcolo è affidato a una libreria, mentre l'esercizio chiede di scriverlo"


def refusal() -> ControlloFallito:
    return ControlloFallito("La soluzione non è ammessa.", DELEGATED)


@contextmanager
def watching(tell: Callable[[], None]) -> Iterator[None]:
    def notice(frame: Any, *_: Any) -> None:
        if str(frame.f_globals.get("__name__")).startswith(SOLVERS):
            # Importing a solver runs its code too, and is allowed.
            callers = (caller.f_code.co_name for caller, _ in traceback.walk_stack(frame))
            if "_find_and_load" not in callers:
                tell()

    previous = sys.gettrace()
    sys.settrace(notice)
    try:
        yield
    finally:
        sys.settrace(previous)
