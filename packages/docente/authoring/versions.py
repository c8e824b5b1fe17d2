"""A lesson's notebooks as files: the student's, and the solved ones."""

import copy
import json
import os
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from subprocess import DEVNULL
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbgrader import utils

from .. import UserError
from ..course.folder import PACKAGE, PACKAGED
from ..course.lesson import Lesson, Notebook, notebook_text
from ..io import files
from . import handout

SECONDS_A_CELL = 300
GLOSSARY = "glossario.md"


def kit_files() -> list[Path]:
    """The files of the package `corso`."""
    found = (PACKAGE.parent / "corso").rglob("[!.]*.*")
    return sorted(path for path in found if "__pycache__" not in path.parts)


def as_bytes(notebook: Any) -> bytes:
    return (nbformat.v4.writes(notebook) + "\n").encode()


def with_files(lesson: Lesson, notebooks: list[Any]) -> dict[str, bytes]:
    """The lesson's folder, holding these versions of its notebooks."""
    named = zip(lesson.notebooks, notebooks, strict=True)
    beside = guides(lesson) | {name: path.read_bytes() for name, path in lesson.files.items()}
    return beside | {f"{each.name}.ipynb": as_bytes(version) for each, version in named}


def guides(lesson: Lesson) -> dict[str, bytes]:
    """The course's glossary goes with every lesson that links to it."""
    texts = (cell.blank for notebook in lesson.notebooks for cell in notebook.cells)
    is_linked = any(f"]({GLOSSARY})" in text for text in texts)
    return {GLOSSARY: (PACKAGED / "docs" / GLOSSARY).read_bytes()} if is_linked else {}


def filled(lesson: Lesson, notebook: Notebook, answers: dict[str, str]) -> Any:
    text = notebook_text(handout.cells(lesson, notebook, answers), notebook.metadata)
    return nbformat.from_dict(json.loads(text))


def for_students(lesson: Lesson) -> dict[str, bytes]:
    return with_files(lesson, [filled(lesson, notebook, {}) for notebook in lesson.notebooks])


def solved(lesson: Lesson, notebook: Notebook) -> Any:
    """Not yet executed. Its personal data are the same in every course, as its prose cites them."""
    version = filled(replace(lesson, salt=""), notebook, {})
    masters = {cell.released["id"]: cell for cell in notebook.cells}
    for cell in version.cells:
        if (given := masters.get(cell.id)) and given.solved != given.blank.rstrip():
            cell.source = given.solved
        if given and given.attachments:
            cell.attachments = nbformat.from_dict(given.attachments)
        if not (given and "raises-exception" in given.tags):
            tags = [tag for tag in cell.metadata.pop("tags", []) if tag != "raises-exception"]
            cell.metadata.update({"tags": tags} if tags else {})
        for name in ("deletable", "editable"):
            cell.metadata.pop(name, None)
        for name in ("checksum", "cell_type"):
            cell.metadata.get("nbgrader", {}).pop(name, None)
    version.cells = [cell for cell in version.cells if not _is_an_empty_check(cell)]
    return version


def _is_an_empty_check(cell: Any) -> bool:
    is_check = utils.is_grade(cell) and not utils.is_solution(cell)
    return is_check and all(line.startswith("#") for line in cell.source.splitlines())


def executed(jobs: list[tuple[Lesson, Any]]) -> Iterator[Any]:
    """Runs each notebook in a kernel of this Python, beside a copy of its lesson's files."""
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as executor:
        yield from executor.map(lambda job: _execute(*job), jobs)


def _execute(lesson: Lesson, notebook: Any) -> Any:
    metadata = copy.deepcopy(notebook.metadata)
    options: dict[str, Any] = {
        "record_timing": False,
        "store_widget_state": False,
        "coalesce_streams": True,
    }
    client = NotebookClient(
        notebook, kernel_name="python3", allow_errors=True, timeout=SECONDS_A_CELL, **options
    )
    with tempfile.TemporaryDirectory() as scratch:
        # The last cell looks for the written answers in the notebook's own file.
        files.lay_out(Path(scratch), with_files(lesson, [notebook] * len(lesson.notebooks)))
        try:
            client.execute(cwd=scratch, stderr=DEVNULL, stdout=DEVNULL)
        except (CellTimeoutError, DeadKernelError) as error:
            raise UserError(
                f"In {lesson.name} una cella ferma il kernel, o dura più di {SECONDS_A_CELL} s."
            ) from error
    for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
        # Readers have no kernel to run a widget.
        output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
    notebook.metadata = metadata
    return notebook
