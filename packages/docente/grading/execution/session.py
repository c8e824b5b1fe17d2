"""The judge's hold on one student's process: starting it, calling it, and ending it."""

import builtins
import io
import multiprocessing
import pickle
import re
import signal
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from types import FunctionType, MethodType
from typing import Any

import numpy as np
import psutil

from corso.controlli.failure import known_class

from ... import UserError
from ...course.settings import Limits
from ...io import files
from . import nursery, sandbox, wire
from .guard import Guard
from .stand_in import StandIn

JUDGES_OWN = re.compile(r"^__main__|^regressione|^corso.*<locals>")
LARGEST_REPLY = 64 * 2**20
CRASH = "fa terminare Python (uscita forzata, memoria esaurita o risultato troppo grande)"


class Stopped(BaseException):
    """The student's code broke a limit. Not an Exception, so that no check can swallow it."""


@dataclass
class Room:
    """Where a student's code runs."""

    limits: Limits
    course: Path | None
    files: Mapping[str, Path | bytes]
    # All of the student's code: nothing else may be quoted back as one of its lines.
    code: str
    # The part of it that came with the lesson.
    given: str


class Session:
    def __init__(self, room: Room) -> None:
        self.room, self.alive = room, True
        self.callbacks: list[Any] = []
        self.scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        for name, content in room.files.items():
            # A student's file and a given folder may have one name.
            with suppress(FileExistsError, IsADirectoryError, NotADirectoryError):
                files.lay_out(Path(self.scratch.name), {name: content})
        self.given_files = self._listing()
        self.connection, theirs = multiprocessing.Pipe()
        readable = sandbox.reading_rules(room.course) if room.limits.isolamento else {}
        pid = nursery.start(theirs, self.scratch.name, room.limits, readable)
        theirs.close()
        # No student's code has run yet: a failure here is the machine's, and must not be a mark.
        if problem := self.connection.recv_bytes():
            raise UserError(f"Non riesco a isolare il codice degli studenti: {problem.decode()}")
        self.guard = Guard(pid, room.limits, Path(self.scratch.name))
        self.guard.start()
        self.begin()

    def begin(self, watch: bool = False, strict: bool = False) -> None:
        """Starts on a cell or check. `watch` looks for solvers, `strict` for misleading copies."""
        self.watch, self.is_strict = watch, strict
        self.used_solver = self.is_blurred = False
        self.machine_error: Exception | None = None
        self.copies = wire.Copies()

    def ask(self, action: str, *arguments: Any) -> Any:
        passed = [*arguments[1], *arguments[2].values()] if action == "call" else []
        asked = arguments[-1] if action in ("lookup", "getattr") else ""
        thrown = None
        while True:
            kind, value, changed = self._exchange(action, arguments)
            for position, item in changed:
                wire.overwrite(passed[position], item)
            if self.is_strict:
                self.copies.add(*passed, value)
            if kind == "value":
                return value
            if kind == "error":
                is_ours = thrown and known_class(thrown).__name__ == value["kind"]
                raise thrown if thrown and is_ours else self._exception(value, asked)
            result, thrown = self._call_back(*value)
            action, arguments = "return", (result, thrown and known_class(thrown))

    def _call_back(self, number: int, args: Any, kwargs: Any) -> tuple[Any, Exception | None]:
        """As in a kernel, an error goes up through the student's code, which may catch it."""
        try:
            with _deadline(self.room.limits.secondi):
                return self.callbacks[number](*args, **kwargs), None
        except Stopped:
            self.alive = False
            raise
        except Exception as error:
            self.is_blurred = True
            return None, error

    def settle(self) -> bool:
        """Ends a check. Says whether a single kernel might have given another verdict."""
        is_blurred = self.ask("settle") is True or self.is_blurred or self.copies.have_changed()
        return is_blurred or not self.given_files.items() <= self._listing().items()

    def close(self) -> None:
        if self.connection.closed:
            return
        self.alive = False
        self.guard.closing.set()
        self.guard.join()
        with suppress(psutil.NoSuchProcess):
            self.guard.process.kill()
        nursery.wait_for_its_end()
        self.connection.close()
        self.scratch.cleanup()

    def _listing(self) -> dict[str, int]:
        """When each given file was last written."""
        paths = {name: Path(self.scratch.name, name) for name in self.room.files}
        return {name: path.stat().st_mtime_ns for name, path in paths.items() if path.is_file()}

    def _exchange(self, action: str, arguments: tuple[Any, ...]) -> tuple[str, Any, Any]:
        request = io.BytesIO()
        pickler = _Requests(request)
        pickler.session = self
        pickler.dump((action, self.watch, self.is_strict, arguments))
        self.guard.waiting = True
        try:
            self.connection.send_bytes(request.getvalue())
            reply = self.connection.recv_bytes(LARGEST_REPLY)
            kind, value, changed, used_solver = wire.loads(reply, lambda n: StandIn(self, int(n)))
            self.used_solver |= used_solver is True
        except Exception:
            self.alive = False
            raise Stopped(self.guard.breach or CRASH) from None
        finally:
            self.guard.waiting = False
        if self.guard.breach:
            # Cut short in the middle of a callback, the two sides would be out of step.
            self.alive = action != "return" and kind != "callback"
            raise Stopped(self.guard.breach)
        return kind, value, changed

    def _exception(self, told: dict[str, Any], asked: str) -> Exception:
        """Only the message may carry free text: the rest must occur in the student's source."""
        known = known_error(told["kind"])
        error: Any = known.__new__(known)
        error.args = (str(told["message"]),) if told["message"] else ()
        lines = [line for line in told["lines"] if line in self.room.code]
        own = [line for line in lines if line not in self.room.given]
        error.students_line, error.cell_line = [*own, *lines, ""][0][:200], int(told["cell_line"])
        error.shapes = str(told["shapes"])[:500]
        if isinstance(error, NameError | AttributeError):
            error.name = asked
        self.is_blurred |= not told["is_plain"]
        if told["may_be_the_machine"]:
            self.machine_error = self.machine_error or error
        return error


@contextmanager
def _deadline(seconds: float) -> Iterator[None]:
    """The student chooses a callback's arguments, and so how long the judge works on it."""

    def stop(*_: Any) -> None:
        raise Stopped(f"non termina entro {seconds:g} s")

    if sys.platform == "win32":
        yield
        return
    signal.signal(signal.SIGVTALRM, stop)
    outer = signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, *outer)


def known_error(name: Any) -> type[Exception]:
    known = getattr(builtins, str(name), None) or getattr(np.linalg, str(name), None)
    return known if isinstance(known, type) and issubclass(known, Exception) else RuntimeError


class _Requests(pickle.Pickler):
    session: Session

    def persistent_id(self, item: Any) -> tuple[str, int] | None:
        if type(item) is StandIn:
            return "object", item._number
        is_function = type(item) in (FunctionType, MethodType)
        if is_function and JUDGES_OWN.search(f"{item.__module__} {item.__qualname__}"):
            self.session.callbacks.append(item)
            return "callback", len(self.session.callbacks) - 1
        return None
