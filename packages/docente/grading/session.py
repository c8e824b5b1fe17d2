"""The judge's hold on one student's process: starting it, calling it, and timing it."""

import builtins
import io
import multiprocessing
import os
import pickle
import signal
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from types import FunctionType, MethodType
from typing import Any

import numpy as np
import psutil

from .. import UserError
from ..limits import Limits
from . import wire
from .stand_in import StandIn

CONTEXT: Any = multiprocessing.get_context("forkserver" if os.name == "posix" else "spawn")
TICK = 0.05
LARGEST_REPLY = 64 * 2**20
CRASH = "fa terminare Python (uscita forzata, memoria esaurita o risultato troppo grande)"


class Stopped(BaseException):
    """The student's code broke a limit. Not an Exception, so that no check can swallow it."""


def _start_student(*arguments: Any) -> None:
    from . import student

    student.main(*arguments)


class Session:
    def __init__(self, limits: Limits, readable: list[str] | None, code: str) -> None:
        self.limits, self.code = limits, code
        self.callbacks: list[Any] = []
        self.used_solver = False
        self.watch = self.waiting = False
        self.alive = True
        self.scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.connection, theirs = CONTEXT.Pipe()
        arguments = theirs, self.scratch.name, limits, readable
        self.child = CONTEXT.Process(target=_start_student, args=arguments)
        self.child.start()
        theirs.close()
        # No student's code has run yet: a failure here is the machine's, and must not be a mark.
        if problem := self.connection.recv_bytes():
            raise UserError(f"Non riesco a isolare il codice degli studenti: {problem.decode()}")
        self.process = psutil.Process(self.child.pid)
        self.memory_at_start = self.process.memory_info().vms
        self.allow(limits.secondi)
        self.guard = threading.Thread(target=self._guard, daemon=True)
        self.closing = threading.Event()
        self.guard.start()

    def allow(self, seconds: float) -> None:
        """Starts the clock for one cell or check."""
        self.spent, self.allowed, self.breach = 0.0, seconds, ""

    def ask(self, action: str, *arguments: Any) -> Any:
        while True:
            kind, value = self._exchange(action, arguments)
            if kind == "value":
                return value
            if kind == "error":
                asked = arguments[-1] if action in ("lookup", "getattr") else ""
                raise self._exception(*map(str, value), asked=asked)
            number, args, kwargs = value
            action, arguments = "return", (self.callbacks[number](*args, **kwargs),)

    def drop_if_full(self) -> None:
        """Code that failed while filling the memory must not starve what comes after it."""
        with suppress(psutil.Error):
            taken = self.process.memory_info().vms - self.memory_at_start
            self.alive &= taken < self.limits.memoria_mb * 2**20 / 2

    def close(self) -> None:
        self.alive = False
        self.closing.set()
        self.guard.join()
        self.child.kill()
        self.child.join()
        self.connection.close()
        self.scratch.cleanup()

    def _exchange(self, action: str, arguments: tuple[Any, ...]) -> tuple[str, Any]:
        request = io.BytesIO()
        pickler = _Requests(request)
        pickler.session = self
        pickler.dump((action, self.watch, arguments))
        self.waiting = True
        try:
            self.connection.send_bytes(request.getvalue())
            reply = self.connection.recv_bytes(LARGEST_REPLY)
            kind, value, used_solver = wire.loads(reply, lambda number: StandIn(self.ask, number))
            self.used_solver |= used_solver is True
        except Exception:
            self.alive = False
            raise Stopped(self.breach or CRASH) from None
        finally:
            self.waiting = False
        if self.breach:
            raise Stopped(self.breach)
        return kind, value

    def _guard(self) -> None:
        """Counts time on the processor or asleep, never time spent queueing for it."""
        used, overdue = 0.0, 0.0
        with suppress(psutil.Error):
            while not self.closing.wait(TICK):
                before, used = used, sum(self.process.cpu_times()[:2])
                asleep = self.waiting and self.process.status() == psutil.STATUS_SLEEPING
                charge = max(used - before, TICK * asleep)
                self.spent += charge
                if self.breach:
                    overdue += charge
                    if overdue > 0.5:
                        self.process.kill()
                elif breach := self._breach():
                    self.breach, overdue = breach, 0.0
                    # An interrupt keeps what the cell had already defined.
                    self.process.send_signal(
                        signal.SIGINT if os.name == "posix" else signal.SIGTERM
                    )

    def _breach(self) -> str:
        if self.spent > self.allowed:
            return f"non termina entro {self.allowed:g} s (forse un ciclo infinito)"
        if self.process.num_threads() > self.limits.thread:
            self.process.kill()
            return f"avvia più di {self.limits.thread} thread"
        written = 0
        with suppress(OSError):
            written = sum(f.stat().st_size + 4096 for f in Path(self.scratch.name).rglob("*"))
        if written > self.limits.file_mb * 2**20:
            self.process.kill()
            return f"scrive più di {self.limits.file_mb} MB di file"
        return ""

    def _exception(self, kind: str, message: str, line: str, *, asked: str) -> Exception:
        """Only the message may carry free text: the rest must occur in the student's source."""
        known = getattr(builtins, kind, None) or getattr(np.linalg, kind, None)
        if not (isinstance(known, type) and issubclass(known, Exception)):
            known = RuntimeError
        error: Any = known.__new__(known)
        error.args = (message,)
        error.students_line = line[:200] if line in self.code else ""
        if isinstance(error, NameError | AttributeError):
            error.name = asked
        return error


class _Requests(pickle.Pickler):
    session: Session

    def persistent_id(self, item: Any) -> tuple[str, int] | None:
        if isinstance(item, StandIn):
            return "object", item._number
        is_function = isinstance(item, (FunctionType, MethodType))
        if is_function and str(item.__module__).startswith(("__main__", "regressione")):
            self.session.callbacks.append(item)
            return "callback", len(self.session.callbacks) - 1
        return None
