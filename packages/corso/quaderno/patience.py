"""Runs the student's code so that an endless loop or a stray figure costs the lesson nothing."""

import _thread
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from ..controlli import ControlloFallito


class TooSlow(ControlloFallito):
    pass


@contextmanager
def at_most(seconds: float) -> Iterator[None]:
    expired = threading.Event()

    def interrupt() -> None:
        expired.set()
        _thread.interrupt_main()

    timer = threading.Timer(seconds, interrupt)
    timer.start()
    try:
        yield
    except KeyboardInterrupt:
        if not expired.is_set():
            raise
        raise TooSlow(f"Dopo {seconds:g} s il codice non ha ancora finito.") from None
    finally:
        timer.cancel()


def close_figures() -> None:
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
