"""Reads the masters, and makes the student's version with nbgrader's own preprocessors."""

import json
import logging
import re
from collections import Counter
from fnmatch import fnmatch
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nbformat
from nbgrader import preprocessors, utils
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from .. import UserError
from ..io.italian import number
from . import autotest
from .lesson import Cell, Lesson, Notebook, grade_id, text_digest
from .markers import Markers

EXAMPLES = "risposte-di-prova.toml"
POINTS_TABLE = re.compile(r"^\| *Da svolgere *\| *Punti *\|.*(?:\n\|.*)*", re.M)
WRITTEN_BY_CELL = re.compile(r"\s*%%(?:write)?file +(?:-\S+ +)?['\"]?(?:\./)?([^\s'\"]+)")
# Our own messages say in Italian what the preprocessors would log.
SILENT = logging.Logger("silent", logging.CRITICAL)


def load(path: Path) -> Any:
    try:
        notebook = nbformat.v4.to_notebook_json(json.loads(path.read_bytes()))
        for cell in notebook.cells:
            cell.source.strip(), cell.cell_type, cell.metadata.get("nbgrader", {}).items()
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise UserError(f"{path} non è un notebook leggibile.") from error
    return notebook


def is_as_released(path: Path) -> bool:
    """Whether nbgrader's own checksums say that nobody has worked in this notebook."""
    try:
        cells = load(path).cells
    except UserError:
        return False
    marked = [cell for cell in cells if "checksum" in cell.metadata.get("nbgrader", {})]
    return (
        bool(marked)
        and all(utils.compute_checksum(cell) == cell.metadata.nbgrader.checksum for cell in marked)
        and not any(cell.get("execution_count") or cell.get("outputs") for cell in cells)
    )


def read_lesson(folder: Path, config: Config, layout: CourseDirectory, cache: Path) -> Lesson:
    masters = {path.stem: load(path) for path in sorted(folder.glob("[!.]*.ipynb"))}
    beside = _files_beside(folder, layout.ignore, masters)
    root, notebooks = Path(layout.root), []
    for name, master in masters.items():
        place = f"{folder.name}/{name}.ipynb"
        _require_python(place, master)
        ends = preprocessors.IncludeHeaderFooter(config=config)
        master.cells = [*_cells_of(root, ends.header), *master.cells, *_cells_of(root, ends.footer)]
        _require_metadata(place, master.cells)
        autotest.instantiate(place, master, beside, config, root, cache)
        prefix = "" if name == folder.name else f"{name}/"
        notebooks.append(_notebook(place, name, prefix, master, config))
    editable = config.get("Autograde", {}).get("exclude_overwriting", {}).get(folder.name, [])
    return Lesson(folder.name, notebooks, beside, list(editable))


def _cells_of(root: Path, name: str) -> list[Any]:
    return load(root / name).cells if name else []


def _files_beside(folder: Path, ignored: list[str], masters: dict[str, Any]) -> dict[str, Path]:
    answers = [c for master in masters.values() for c in master.cells if utils.is_solution(c)]
    # Running a master leaves there the files that its answers write, which are solutions.
    written = [magic[1] for cell in answers if (magic := WRITTEN_BY_CELL.match(cell.source))]
    patterns = [*ignored, ".*", "*.ipynb", EXAMPLES]
    found = {path.relative_to(folder): path for path in sorted(folder.rglob("*")) if path.is_file()}
    return {
        name.as_posix(): path
        for name, path in found.items()
        if name.as_posix() not in written
        and not any(fnmatch(part, pattern) for part in name.parts for pattern in patterns)
    }


def _require_python(place: str, master: Any) -> None:
    language = master.metadata.get("kernelspec", {}).get("language") or master.metadata.get(
        "language_info", {}
    ).get("name", "python")
    if language.lower() != "python":
        raise UserError(f"{place} usa un kernel {language}: si correggono solo notebook Python.")


def _label(position: int, cell: Any) -> str:
    opening = cell.source.strip().partition("\n")[0][:50]
    return (
        f"la cella «{grade_id(cell)}»" if grade_id(cell) else f"la cella {position} («{opening}»)"
    )


def _require_metadata(place: str, cells: list[Any]) -> None:
    seen: Counter[str] = Counter()
    for position, cell in enumerate(cells, 1):
        flags = cell.metadata.get("nbgrader", {})
        if not any(flags.get(flag) for flag in ("grade", "solution", "locked", "task")):
            cell.metadata.pop("nbgrader", None)
            continue
        seen[grade_id(cell)] += 1
        points, is_code = flags.get("points"), cell.cell_type == "code"
        faults = {
            "non ha un ID": not grade_id(cell),
            "ha un ID con caratteri diversi da lettere, cifre, - e _": not re.fullmatch(
                r"[A-Za-z0-9_-]*", grade_id(cell)
            ),
            "ha lo stesso ID di un'altra": seen[grade_id(cell)] > 1,
            "non ha i suoi punti": (flags.get("grade") or flags.get("task"))
            and not (isinstance(points, int | float) and points >= 0),
            "è di testo, e può essere solo una risposta valutata a mano": not is_code
            and not flags.get("task")
            and bool(flags.get("grade")) != bool(flags.get("solution")),
            "è di tipo Raw: nbgrader vuole codice o Markdown": cell.cell_type == "raw",
        }
        for fault in filter(faults.get, faults):
            raise UserError(f"In {place} {_label(position, cell)} {fault}.")


def _notebook(place: str, name: str, prefix: str, master: Any, config: Config) -> Notebook:
    markers, lock = Markers(config, SILENT), preprocessors.LockCells(config=config)
    cells, ids = [], Counter[str]()
    for position, original in enumerate(master.cells, 1):
        try:
            released, solved, scheme = markers.versions(original)
        except UserError as fault:
            raise UserError(f"In {place} {_label(position, original)} {fault}") from None
        lock.preprocess_cell(released, {}, 0)
        if released.cell_type == "code":
            released.update(outputs=[], execution_count=None)
        # A picture pasted into a model answer must not outlive its text.
        for picture in list(released.get("attachments", {})):
            if f"attachment:{picture}" not in unquote(released.source):
                del released.attachments[picture]
        # Old notebooks have no ids. These stay the same when other cells come and go.
        own_id = released.get("id") or text_digest(grade_id(released) or released.source)
        ids[own_id] += 1
        released["id"] = own_id if ids[own_id] == 1 else f"{own_id[:50]}-{ids[own_id]}"
        cell_name = grade_id(released) and prefix + grade_id(released)
        attachments = original.get("attachments")
        cells.append(Cell(cell_name, released, original.source, solved, scheme, attachments))
    metadata = {k: v for k, v in master.metadata.items() if k not in ("celltoolbar", "widgets")}
    notebook = Notebook(name, cells, json.loads(json.dumps(metadata)))
    table, checksums = _points_table(notebook), preprocessors.ComputeChecksums()
    for cell in cells:
        if not cell.is_code:
            cell.released["source"] = POINTS_TABLE.sub(lambda _: table, cell.blank)
            cell.solved = POINTS_TABLE.sub(lambda _: table, cell.solved)
        checksums.preprocess_cell(cell.released, {}, 0)
        # Workers get the lesson, and have no need of nbformat's classes.
        cell.released, cell.attachments = json.loads(json.dumps([cell.released, cell.attachments]))
    return notebook


def _points_table(notebook: Notebook) -> str:
    graded = [each for each in notebook.exercises.values() if each.graded_cells]
    rows = [
        f"| {each.heading} | {number(each.points)} | "
        f"{' e '.join(['automatica'] * bool(each.checks) + ['del docente'] * each.by_hand)} |"
        for each in graded
    ]
    total = f"| **Totale** | **{number(sum(each.points for each in graded))}** | |"
    return "\n".join(["| Da svolgere | Punti | Correzione |", "|:--|--:|:--|", *rows, total])
