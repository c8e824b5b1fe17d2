"""Finds the notebook among whatever a student handed in."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from .. import UserError, archives
from ..lesson import Cell, Lesson

MOST_CELLS = 2000
DEFINITION = re.compile(r"^(?:def|class) (\w+)", re.M)
# nbgrader's exchange adds these to a submission.
EXCHANGE_FILES = ("timestamp.txt", "submission_secret.txt")


@dataclass
class Submitted:
    """One cell. Its metadata is reduced to a hint of which given cell it once was."""

    kind: str
    text: str
    # Its id and its grade_id, each possibly empty.
    hints: list[str]
    outputs: list[Any] = field(default_factory=list)
    attachments: Any = None


def handed_in(place: Path) -> list[Path]:
    """The student's files. Links are never followed: they could point at a solution."""
    if place.is_file():
        return [place]
    return [
        path
        for path in sorted(place.rglob("*"))
        if path.is_file()
        and not path.is_symlink()
        and not archives.is_clutter(PurePosixPath(path.relative_to(place).as_posix()))
    ]


def notebooks(place: Path, largest_mb: float) -> tuple[dict[str, list[Submitted]], dict[str, str]]:
    """The readable notebooks by file name, and why each other file is not one."""
    paths = [path for path in handed_in(place) if path.name not in EXCHANGE_FILES]
    if not paths:
        raise UserError("Nella consegna non c'è alcun file.")
    found, problems = {}, {}
    room = largest_mb * 2**20
    for path in sorted(paths, key=lambda path: (".ipynb" not in path.name, path.stat().st_size)):
        name = path.name if path == place else path.relative_to(place).as_posix()
        try:
            if path.stat().st_size > room:
                raise UserError(f"Con «{name}» la consegna supera il limite di {largest_mb} MB.")
            for inner, data in _unpacked(name, path.read_bytes(), largest_mb):
                room -= len(data)
                inner = _printable(inner)
                try:
                    found[inner] = parse(inner, data)
                except UserError as problem:
                    problems[inner] = str(problem)
        except UserError as problem:
            problems[name] = _printable(str(problem))
    return found, problems


def _printable(text: str) -> str:
    """File names reach the instructor's terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def _unpacked(name: str, data: bytes, largest_mb: float) -> Iterator[tuple[str, bytes]]:
    if name.lower().endswith(".zip"):
        for inner, content in archives.unpack(data, name, largest_mb).items():
            yield f"{name}/{inner}", content
    else:
        yield name, data


def parse(name: str, data: bytes) -> list[Submitted]:
    if not data.strip():
        raise UserError(f"Il file «{name}» è vuoto.")
    if data.startswith(b"%PDF"):
        raise UserError(f"«{name}» è un PDF, non il notebook (.ipynb).")
    if ".ipynb" not in name.lower() and b'"cells"' not in data:
        raise UserError(f"«{name}» non è un notebook (.ipynb).")
    try:
        cells = json.loads(data.decode("utf-8-sig"))["cells"]
        if len(cells) > MOST_CELLS:
            raise UserError(f"«{name}» ha più di {MOST_CELLS} celle.")
        return from_cells(cells)
    except UnicodeDecodeError:
        raise UserError(f"«{name}» non è codificato in UTF-8: va salvato da JupyterLab.") from None
    except (ValueError, RecursionError):
        raise UserError(f"«{name}» è troncato o rovinato: non è JSON valido.") from None
    except (LookupError, TypeError, AttributeError):
        raise UserError(f"«{name}» non ha la struttura di un notebook.") from None


def from_cells(cells: list[Cell]) -> list[Submitted]:
    return [
        Submitted(
            str(cell.get("cell_type")),
            re.sub("\r\n?", "\n", "".join(cell.get("source") or ""))
            .encode(errors="replace")
            .decode(),
            [hint if isinstance(hint, str) else "" for hint in _hints(cell)],
            cell["outputs"] if isinstance(cell.get("outputs"), list) else [],
            cell.get("attachments"),
        )
        for cell in cells
    ]


def _hints(cell: Cell) -> list[Any]:
    meta = cell.get("metadata")
    meta = meta.get("nbgrader") if isinstance(meta, dict) else None
    return [cell.get("id"), meta.get("grade_id") if isinstance(meta, dict) else None]


def likeness(lesson: Lesson, cells: list[Submitted]) -> int:
    """How many of the lesson's checks and answers the notebook has, by id or by name."""
    marks = {hint for cell in cells for hint in cell.hints}
    is_some_lesson = len({cell.hints[1] for cell in cells}) > 3
    if is_some_lesson and marks.isdisjoint(
        [*lesson.graded_cells, *(c.get("id") for c in lesson.cells)]
    ):
        return 0
    code = "\n".join(cell.text for cell in cells if cell.kind == "code")
    defined = set(DEFINITION.findall(code))
    asked = [each.answer for each in lesson.exercises.values() if each.is_code]
    names = set(DEFINITION.findall("\n".join(asked)))
    return len(marks & {*lesson.exercises, *lesson.graded_cells}) + len(defined & names)
