"""The warm parent of a judge's student processes, which it starts one at a time.

It is forked from the judge once the libraries are loaded, and before any master or reference is.
"""

import gc
import multiprocessing
import os
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from . import sandbox

CONTEXT: Any = multiprocessing.get_context("fork" if os.name == "posix" else "spawn")
ENDED = None
_line: Connection


def set_up() -> None:
    global _line
    _line, theirs = CONTEXT.Pipe()
    CONTEXT.Process(target=_serve, args=[theirs]).start()
    theirs.close()


def start(*arguments: Any) -> int:
    """Runs `student.main`, and gives the id of its process."""
    _line.send(arguments)
    # Nobody has waited for the end of a process that failed to start.
    while (pid := _line.recv()) is ENDED:
        pass
    return pid


def wait_for_its_end() -> None:
    _line.recv()


def _serve(line: Connection) -> None:
    sandbox.close_all_but(line.fileno())
    from . import student

    # The collector is off while a worker loads its libraries, and need never walk them.
    gc.freeze()
    gc.enable()
    with suppress(EOFError):
        while True:
            connection, *rest = line.recv()
            child = CONTEXT.Process(target=student.main, args=[connection, *rest])
            child.start()
            connection.close()
            line.send(child.pid)
            child.join()
            line.send(ENDED)
