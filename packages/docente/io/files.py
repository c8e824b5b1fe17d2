"""Writing files so that an interruption leaves the old one or the new one."""

import hashlib
import json
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from .. import UserError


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


def lay_out(folder: Path, contents: Mapping[str, Path | bytes]) -> None:
    """Fills a scratch folder."""
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Path):
            shutil.copyfile(content, folder / name)
        else:
            (folder / name).write_bytes(content)


def read_json(path: Path, if_missing: Any) -> Any:
    try:
        return json.loads(path.read_bytes()) if path.is_file() else if_missing
    except ValueError as error:
        raise UserError(f"{path} è rovinato: non è JSON valido.") from error


def write_json(path: Path, value: Any) -> None:
    write(path, json.dumps(value, ensure_ascii=False, indent=1))


def digest(parts: Iterable[str | bytes]) -> str:
    total = hashlib.sha256()
    for part in parts:
        data = part.encode(errors="replace") if isinstance(part, str) else part
        total.update(hashlib.sha256(data).digest())
    return total.hexdigest()
