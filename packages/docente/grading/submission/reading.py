"""Finds the notebooks among whatever a student handed in."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from ... import UserError
from ...course.lesson import Json, Notebook, grade_id, squeezed
from ...io import archives

MOST_CELLS = 2000
DEFINITION = re.compile(r"^(?:def|class) (\w+)", re.M)
# nbgrader's exchange adds these to a submission.
EXCHANGE_FILES = ("timestamp.txt", "submission_secret.txt")
DOCUMENT = re.compile(r"\.(pdf|png|jpe?g|gif|webp|heic|docx?|odt|pages|rtf|txt|md|tex)$", re.I)
FROM_THE_BUNDLE = ("LEGGIMI.md", "GLOSSARIO.md", "glossario.md", "README.md", "requirements.txt")


@dataclass
class Submitted:
    """One cell. Its metadata is reduced to a hint of which given cell it once was."""

    kind: str
    text: str
    # Its id and its grade_id, each possibly empty.
    hints: list[str]
    outputs: list[Any] = field(default_factory=list)
    attachments: Any = None


@dataclass
class Upload:
    """Everything by file name. What a zip holds stands under the zip's name."""

    files: dict[str, bytes] = field(default_factory=dict)
    notebooks: dict[str, list[Submitted]] = field(default_factory=dict)
    # Why each other file is not a notebook.
    problems: dict[str, str] = field(default_factory=dict)

    def beside(self, notebook: str) -> dict[str, bytes]:
        """As the notebook would find them. One in a subfolder also gets those at the top."""
        folder = "".join(notebook.rpartition("/")[:2])
        top = {name: data for name, data in self.files.items() if "/" not in name}
        near = {n.removeprefix(folder): d for n, d in self.files.items() if n.startswith(folder)}
        return {name: data for name, data in (top | near).items() if folder + name != notebook}

    def documents(self, given: list[str]) -> list[str]:
        """The files that could hold a written answer."""
        known = {PurePosixPath(name).name for name in (*given, *FROM_THE_BUNDLE)}
        return [n for n in self.files if DOCUMENT.search(n) and PurePosixPath(n).name not in known]

    def python_of(self, notebook: str) -> tuple[int, ...]:
        """The version of Python that the notebook was saved with, if it says."""
        info = self.files[notebook].rpartition(b'"language_info"')[2][:1000]
        said = re.search(rb'"version": *"3\.(\d\d?)', info)
        return (3, int(said[1])) if said else ()


def handed_in(place: Path) -> dict[str, Path]:
    """The student's files. Links are never followed: they could point at a solution."""
    if place.is_file():
        # A lone notebook brings along the neighbours that it mentions.
        text = place.read_bytes()
        near = [p for p in place.parent.glob("[!.]*.*") if p.suffix not in (".ipynb", ".zip")]
        return {p.name: p for p in [place, *near] if p.is_file() and _mentions(text, p, place)}
    paths = {path.relative_to(place).as_posix(): path for path in sorted(place.rglob("*"))}
    return {
        name: path
        for name, path in paths.items()
        if path.is_file() and not path.is_symlink() and not archives.is_clutter(PurePosixPath(name))
    }


def _mentions(text: bytes, path: Path, notebook: Path) -> bool:
    name = path.stem if path.suffix == ".py" else path.name
    return path == notebook or name.encode(errors="replace") in text


def read(place: Path, largest_mb: float) -> Upload:
    paths = {name: p for name, p in handed_in(place).items() if p.name not in EXCHANGE_FILES}
    if not paths:
        raise UserError("Nella consegna non c'è alcun file.")
    upload, room = Upload(), largest_mb * 2**20
    for name in sorted(paths, key=lambda name: (".ipynb" not in name, paths[name].stat().st_size)):
        try:
            if paths[name].stat().st_size > room:
                raise UserError(f"Con «{name}» la consegna supera il limite di {largest_mb} MB.")
            found = {name: paths[name].read_bytes()}
            if name.lower().endswith(".zip"):
                inside = archives.unpack(found[name], name, largest_mb)
                found = {f"{name}/{inner}": data for inner, data in inside.items()}
            upload.files |= found
            room -= sum(map(len, found.values()))
        except UserError as problem:
            upload.problems[name] = str(problem)
    for name, data in upload.files.items():
        try:
            upload.notebooks[name] = parse(name, data)
        except UserError as problem:
            upload.problems[name] = str(problem)
    return upload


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


def from_cells(cells: list[Json]) -> list[Submitted]:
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


def _hints(cell: Json) -> list[Any]:
    meta = cell.get("metadata")
    meta = meta.get("nbgrader") if isinstance(meta, dict) else None
    return [cell.get("id"), meta.get("grade_id") if isinstance(meta, dict) else None]


def likeness(notebook: Notebook, cells: list[Submitted]) -> int:
    """How much of the notebook these cells have: answers and checks by id or name, and prose."""
    hints = {hint for cell in cells for hint in cell.hints if hint}
    graded = {grade_id(c.released) for c in notebook.cells if c.is_answer or c.points is not None}
    is_some_lesson = len({cell.hints[1] for cell in cells}) > 3
    if is_some_lesson and hints.isdisjoint([*graded, *(c.released["id"] for c in notebook.cells)]):
        return 0
    defined = set(DEFINITION.findall("\n".join(c.text for c in cells if c.kind == "code")))
    asked = [cell.full for cell in notebook.cells if cell.is_answer and cell.is_code]
    prose = {squeezed(c.blank) for c in notebook.cells if not (c.is_code or c.is_answer)}
    kept = len(prose & {squeezed(cell.text) for cell in cells})
    return (
        len(hints & graded)
        + len(defined.intersection(DEFINITION.findall("\n".join(asked))))
        + kept * (kept > len(prose) / 2)
    )
