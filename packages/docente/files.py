"""Writing files so that an interruption leaves the old one or the new one."""

import hashlib
from collections.abc import Iterable
from pathlib import Path


def write(path: Path, content: str | bytes) -> None:
    data = content.encode(errors="replace") if isinstance(content, str) else content
    if path.is_file() and path.read_bytes() == data:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.parziale")
    partial.write_bytes(data)
    try:
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def digest(parts: Iterable[str | bytes]) -> str:
    total = hashlib.sha256()
    for part in parts:
        data = part.encode(errors="replace") if isinstance(part, str) else part
        total.update(hashlib.sha256(data).digest())
    return total.hexdigest()
