"""How worker processes start: with none of the instructor's variables, and from one warm parent."""

import multiprocessing
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing import forkserver
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest.mock import patch

CAN_FORK = sys.platform != "win32"
CONTEXT: Any = multiprocessing.get_context("forkserver" if CAN_FORK else "spawn")
# Enough for Python and Matplotlib to start; nothing else of the instructor's is passed on.
KEPT_VARIABLES = (
    "PYTHONPATH",
    "LD_LIBRARY_PATH",
    "SYSTEMROOT",
    "OPENBLAS_CORETYPE",
    "OPENBLAS_L2_SIZE",
)
SET_VARIABLES = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    # New memory costs a fault a page, so it is kept for reuse, and taken in large pages.
    **dict.fromkeys(("MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"), str(2**25)),
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
    "MPLBACKEND": "agg",
    "PYTHONHASHSEED": "0",
    "PYTHONSAFEPATH": "1",
    "PYTHONUTF8": "1",
    "NBGRADER_EXECUTION": "autograde",
    # Where it may not start processes, joblib can still do the work by itself.
    "JOBLIB_MULTIPROCESSING": "0",
}


def warm_up() -> None:
    """Returns at once: the workers' libraries load while the caller loads its own."""
    if CAN_FORK:
        CONTEXT.set_forkserver_preload([f"{__package__}.preloaded"])
        # A socket goes in the temporary folder, and a socket's path has about 100 characters.
        folder = "/tmp" if len(tempfile.gettempdir()) > 50 else tempfile.gettempdir()
        with starting(), patch.object(tempfile, "tempdir", folder):
            forkserver.ensure_running()


@contextmanager
def starting() -> Iterator[None]:
    """What a process started here ever held, students' processes inherit."""
    fonts = os.environ.get("MPLCONFIGDIR") or str(Path.home() / ".cache/corso-regressione")
    kept = {name: os.environ[name] for name in KEPT_VARIABLES if name in os.environ}
    variables = kept | SET_VARIABLES | {"MPLCONFIGDIR": fonts, "HOME": fonts}
    # Otherwise every worker would import the script that started the run, nbgrader's too.
    script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        with patch.dict(os.environ, variables, clear=True):
            yield
    finally:
        sys.modules["__main__"] = script
