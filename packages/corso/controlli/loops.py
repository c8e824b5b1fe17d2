"""Telling a loop from an array operation without a stopwatch."""

import sys
from collections.abc import Callable
from typing import Any

from .failure import ControlloFallito

MOST_LINES = 100


def senza_cicli(funzione: Callable[..., Any], *argomenti: Any) -> Any:
    """Chiama la funzione, e fallisce se per rispondere esegue più di cento righe del notebook."""
    # Under the grader the function lives in another process, and must be traced there.
    beside = getattr(funzione, "_run_beside", lambda tracer, *rest: tracer(funzione, *rest))
    result, lines = beside(_traced, *argomenti)
    if lines > MOST_LINES:
        raise ControlloFallito("Il codice esegue troppe istruzioni.", "c'è un ciclo sulle righe")
    return result


def _traced(function: Callable[..., Any], *arguments: Any) -> tuple[Any, int]:
    lines, previous = 0, sys.gettrace()

    def count(frame: Any, event: str, _: Any) -> Any:
        nonlocal lines
        if frame.f_globals.get("__name__") != "__main__":
            return None
        lines += event == "line"
        return count

    sys.settrace(count)
    try:
        return function(*arguments), lines
    finally:
        sys.settrace(previous)
