"""The warm parent of a judge's student processes, which it starts one at a time.

It is forked from the judge once the libraries are loaded, and before any master or reference is.
"""

import gc
import multiprocessing
import os
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.reduction import recv_handle, send_handle
from typing import Any

from . import sandbox

CONTEXT: Any = multiprocessing.get_context("fork" if os.name == "posix" else "spawn")
ENDED = None
_line: Connection
_nursery: Any


def set_up() -> None:
    global _line, _nursery
    _line, theirs = CONTEXT.Pipe()
    _nursery = CONTEXT.Process(target=_serve, args=[theirs])
    _nursery.start()
    theirs.close()


def start(connection: Connection, *arguments: Any) -> int:
    """Runs `student.main`, and gives the id of its process."""
    _line.send(arguments)
    send_handle(_line, connection.fileno(), _nursery.pid)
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
            rest, connection = line.recv(), type(line)(recv_handle(line))
            child = CONTEXT.Process(target=student.main, args=[connection, *rest])
            child.start()
            connection.close()
            line.send(child.pid)
            child.join()
            line.send(ENDED)
