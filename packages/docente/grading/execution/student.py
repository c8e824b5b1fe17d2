"""The student's process: runs cells, then answers the judge's calls.

The nursery imports this module once and forks a process for each sitting. It never holds a
master, a hidden test or `regressione`.
"""

import io
import operator
import os
import pickle
import random
import signal
import sys
import tempfile
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stderr
from functools import cache
from itertools import islice
from multiprocessing.connection import Connection
from types import CodeType
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from corso.controlli import libraries
from corso.controlli.failure import known_class
from corso.controlli.loops import counting_lines
from corso.controlli.shapes import explain_shapes
from corso.controlli.trials import is_heard

from ...course.settings import Limits
from . import sandbox, tracing, wire
from .shell import (
    Complaints,
    cell_line,
    forbid_processes,
    may_be_the_machine,
    notebook_lines,
    shell,
)


class Student:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.objects: dict[int, Any] = {}
        self.copies, self.notes = wire.Copies(), tracing.Notes()
        self.used_solver = self.is_blurred = False
        self.changed: list[tuple[int, Any]] = []
        self.actions: dict[str, Callable[..., Any]] = {
            "run": self.run,
            "check": self.check,
            "try": try_edit,
            "skipped": lambda: shell.skipped,
            "notes": self.notes.latest,
            "settle": self.settle,
            "lookup": lookup,
            "call": self.call,
            "getattr": getattr,
            "setattr": setattr,
            "getitem": operator.getitem,
            "iter": lambda item: (each for each in item),
            "next": lambda iterator: list(islice(iterator, 1)),
            "len": len,
            "bool": bool,
            "array": lambda item: np.asarray(item.toarray() if hasattr(item, "toarray") else item),
        }

    def serve(self) -> Any:
        """Answers requests until the judge returns a callback's value, or its kind of error."""
        while True:
            unpickler = Requests(io.BytesIO(self.connection.recv_bytes()))
            unpickler.student = self
            try:
                action, watch, is_strict, arguments = unpickler.load()
                if action == "return":
                    return arguments
                if is_strict and action == "call":
                    self.copies.add(*arguments[1], *arguments[2].values())
                with self.watching(watch):
                    value = self.actions[action](*arguments)
                if is_strict:
                    self.copies.add(value)
                self.send("value", value)
            except BaseException as error:
                self.send("error", describe(error))

    def send(self, kind: str, value: Any) -> None:
        changed, self.changed = self.changed, []
        reply = [kind, value, changed, self.used_solver]
        self.connection.send_bytes(wire.dumps(reply, self.refer, self.blur))
        self.used_solver = False

    def refer(self, item: Any) -> int:
        self.objects[id(item)] = item
        return id(item)

    def blur(self) -> None:
        self.is_blurred = True

    def run(self, code: str) -> dict[int, str]:
        shell.run(code, lenient=True)
        return shell.skipped

    def check(self, code: str) -> Any:
        """Runs a check here, as nbgrader would."""
        self.notes.clear()
        shell.user_ns[tracing.NOTE] = self.notes
        with redirect_stderr(Complaints()) as stream:
            value = shell.run(code, lenient=False)
        assert not stream.heard, "il controllo ha scritto su stderr"
        return value if isinstance(value, int | float | np.number) else None

    def call(self, function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        copied = [
            (position, item, wire.state(item))
            for position, item in enumerate([*args, *kwargs.values()])
            if id(item) not in self.objects and not isinstance(item, wire.SCALARS)
        ]
        try:
            return function(*args, **kwargs)
        finally:
            changed = [(at, item) for at, item, before in copied if wire.state(item) != before]
            self.is_blurred |= bool(changed)
            self.changed = [(at, item) for at, item in changed if isinstance(item, wire.MUTABLE)]

    def settle(self) -> bool:
        """Ends a check as a kernel ends a cell, and says if copies have misled the judge."""
        plt.close("all")
        is_blurred, self.is_blurred = self.is_blurred, False
        return self.copies.have_changed() or is_blurred

    def callback(self, number: int) -> Callable[..., Any]:
        """A function defined in a check: it stays with the judge, and is called from here."""

        def call(*args: Any, **kwargs: Any) -> Any:
            self.send("callback", [number, args, kwargs])
            value, kind = self.serve()
            if kind:
                raise kind.__new__(kind)
            return value

        return call

    @contextmanager
    def watching(self, watch: bool) -> Iterator[None]:
        # An interrupt that comes between two requests has nothing to stop.
        idle = signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            solvers = libraries.watching(self.note_solver) if watch else nullcontext()
            with warnings.catch_warnings(), solvers:
                yield
        finally:
            signal.signal(signal.SIGINT, idle)
            sys.settrace(None)

    def note_solver(self) -> None:
        self.used_solver = True


class Requests(pickle.Unpickler):
    """The judge is trusted, so its side of the talk may be pickled."""

    student: Student

    def persistent_load(self, pid: tuple[str, int]) -> Any:
        kind, number = pid
        return self.student.objects[number] if kind == "object" else self.student.callback(number)


def lookup(name: str) -> Any:
    if name not in shell.user_ns:
        raise NameError(f"name '{name}' is not defined", name=name)
    return shell.user_ns[name]


def try_edit(code: str, checks: list[str], most_lines: int) -> bool:
    token = is_heard.set(False)
    try:
        exec(code, shell.user_ns)
        with counting_lines(most_lines):
            for check in checks:
                exec(_compiled(check), shell.user_ns | {"__name__": "__controllo__"})
        return True
    except Exception:
        return False
    finally:
        is_heard.reset(token)


@cache
def _compiled(check: str) -> CodeType:
    return compile(check, "<controllo>", "exec")


def describe(error: BaseException) -> dict[str, Any]:
    kind = known_class(error)
    is_plain = type(error) is kind and [type(each) for each in error.args] in ([], [str])
    said = traceback.format_exception_only(error)[-1].partition(": ")[2].strip()
    return {
        "kind": kind.__name__,
        "message": ("".join(error.args) if is_plain else said)[:5000],
        "lines": notebook_lines(error),
        "shapes": explain_shapes(error),
        "cell_line": cell_line(error),
        "may_be_the_machine": may_be_the_machine(error),
        "is_plain": is_plain,
    }


def main(connection: Connection, scratch: str, limits: Limits, readable: dict[str, int]) -> None:
    silence = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(silence, stream)
    sandbox.close_all_but(connection.fileno())
    forbid_processes()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdin = io.StringIO()
    sys.modules["__main__"] = shell.user_module
    os.chdir(scratch)
    sys.path.insert(0, "")
    sys.dont_write_bytecode = True
    tempfile.tempdir = os.environ["HOME"] = scratch
    # The same submission gets the same mark, even if it draws numbers without a seed.
    random.seed(0)
    np.random.seed(0)
    try:
        sandbox.limit_resources(limits)
        if limits.isolamento:
            sandbox.confine(readable, scratch)
        connection.send_bytes(b"")
        Student(connection).serve()
    except Exception as error:
        connection.send_bytes(repr(error).encode())
    finally:
        os._exit(0)


if sandbox.available():
    sandbox.syscalls()
