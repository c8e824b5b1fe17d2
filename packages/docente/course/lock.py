"""One command at a time changes a course."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from .. import UserError


@contextmanager
def exclusive(root: Path) -> Iterator[None]:
    try:
        with FileLock(root / ".correzione.lock", timeout=0):
            yield
    except Timeout:
        raise UserError("Un altro comando sta già lavorando su questo corso: aspettalo.") from None
