"""The worker processes. Each is a judge, with its own nursery for students' processes."""

import gc
import multiprocessing
import os
import re
import shutil
import signal
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Self

import psutil

from .. import UserError
from ..course.lesson import Lesson
from ..course.settings import Limits
from . import launch

# A lesson, and what to work on: the files handed in, answers for a blank copy, or an exercise.
Job = tuple[Lesson, Any]
PRIVATE = ("docente", "regressione")
IMPORTED = re.compile(r"^(?:from|import) ([\w.]+)", re.M)


class Pool:
    """Starts on the jobs at once; iterating gives each position with its result, as they end.

    `task` names the function of this package that does a job; the parent need not import it.
    """

    def __init__(
        self,
        jobs: list[Job],
        limits: Limits,
        course: Path | None = None,
        task: str = "worker.grade",
    ) -> None:
        self.task, self.settings = task, (limits, course)
        self.queue = deque(enumerate(jobs))
        self.running: dict[Future[Any], int] = {}
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
        self.workers = min(cores, 1 + len(jobs) // 4)
        self.strangers = set(multiprocessing.active_children())
        lifeline, self.holder = multiprocessing.Pipe(duplex=False)
        modules = _modules({lesson for lesson, _ in jobs}, len(jobs) > 10 * self.workers)
        given = lifeline, tempfile.gettempdir(), *modules
        launch.warm_up()
        with launch.starting():
            self.executor = ProcessPoolExecutor(self.workers, launch.CONTEXT, _prepare, given)
            self._feed()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self.holder.close()
        for worker in set(multiprocessing.active_children()) - self.strangers:
            worker.join()
        self.executor.shutdown(cancel_futures=True)
        if isinstance(error, BrokenExecutor):
            raise UserError("Un processo di correzione è stato terminato: ripeti il comando.")

    def __iter__(self) -> Iterator[tuple[int, Any]]:
        while self.running:
            for future in wait(self.running, return_when=FIRST_COMPLETED).done:
                position = self.running.pop(future)
                self._feed()
                yield position, future.result()

    def _feed(self) -> None:
        while self.queue and len(self.running) < 4 * self.workers:
            position, job = self.queue.popleft()
            self.running[self.executor.submit(_do, self.task, *job, *self.settings)] = position


def _modules(lessons: set[Lesson], is_a_class: bool) -> tuple[list[str], list[str]]:
    """What the students' processes will import, and what the judge will.

    In a whole class, somebody uses each library that the lesson has shown.
    """
    cells = [cell for each in lessons for notebook in each.notebooks for cell in notebook.cells]
    code = [cell for cell in cells if cell.is_code and not cell.is_check]
    given = "\n".join(c.solved for c in code if is_a_class or c.is_setup or c.is_answer)
    public = {name for name in IMPORTED.findall(given) if not name.startswith(PRIVATE)}
    checks = "\n".join(cell.full for cell in cells if cell.is_check)
    return sorted(public), [name for name in PRIVATE if name in IMPORTED.findall(checks)]


def _do(task: str, *arguments: Any) -> Any:
    module, _, function = task.rpartition(".")
    return getattr(import_module(f"{__package__}.{module}"), function)(*arguments)


def _prepare(lifeline: Connection, temporary: str, public: list[str], private: list[str]) -> None:
    if not launch.SET_VARIABLES.items() <= os.environ.items():
        raise RuntimeError("another library started the fork server, with the user's variables")
    scratch = tempfile.mkdtemp(prefix="docente-", dir=temporary)
    threading.Thread(target=_leave_with, args=(lifeline, scratch), daemon=True).start()
    if sys.platform != "win32":
        # Out of the terminal's group, a worker outlives Ctrl-C or a kill long enough to clean up.
        os.setpgid(0, 0)
    else:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    tempfile.tempdir = os.environ["HOME"] = os.environ["TMPDIR"] = scratch
    os.chdir(scratch)
    sys.argv = ["docente"]
    gc.disable()
    for name in [*public, *["corso.dati", "corso.figure"] * ("corso" in public)]:
        # The lesson's own modules are not here, and a missing library is for its cell to report.
        with suppress(Exception):
            import_module(name)
    # Both sides need `session` and its libraries, so it is loaded before the fork.
    from .execution import nursery, session  # noqa: F401

    nursery.set_up()
    for name in [*private, f"{__package__}.worker"]:
        import_module(name)
    # The libraries' objects are never garbage, so the collector need not walk them.
    gc.freeze()
    gc.set_threshold(100_000)
    gc.enable()


def _leave_with(lifeline: Connection, scratch: str) -> None:
    """The line closes when the run ends, however it ends."""
    with suppress(EOFError):
        lifeline.recv()
    # What is cut short here has nothing to tell the instructor.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    for child in reversed(psutil.Process().children(recursive=True)):
        with suppress(psutil.Error):
            child.kill()
    shutil.rmtree(scratch, ignore_errors=True)
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)
    os._exit(0)
