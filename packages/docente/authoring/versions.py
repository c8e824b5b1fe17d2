"""A lesson's notebooks as files: the student's, and the solved ones."""

import copy
import os
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from subprocess import DEVNULL
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError

from .. import UserError
from ..course.folder import PACKAGE
from ..course.lesson import Json, Lesson, Notebook
from ..io import files

SECONDS_A_CELL = 300


def kit_files() -> list[Path]:
    """The files of the package `corso`."""
    found = (PACKAGE.parent / "corso").rglob("[!.]*.*")
    return sorted(path for path in found if "__pycache__" not in path.parts)


def node(cells: list[Json], metadata: Json) -> Any:
    whole = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return nbformat.from_dict(copy.deepcopy(whole))


def as_bytes(notebook: Any) -> bytes:
    return (nbformat.v4.writes(notebook) + "\n").encode()


def with_files(lesson: Lesson, notebooks: list[Any]) -> dict[str, bytes]:
    """The lesson's folder, holding these versions of its notebooks."""
    named = zip(lesson.notebooks, notebooks, strict=True)
    beside = {name: path.read_bytes() for name, path in lesson.files.items()}
    return beside | {f"{each.name}.ipynb": as_bytes(version) for each, version in named}


def for_students(lesson: Lesson) -> dict[str, bytes]:
    return with_files(lesson, [node(n.with_answers({}), n.metadata) for n in lesson.notebooks])


def solved(notebook: Notebook) -> Any:
    """Not yet executed."""
    shown = [c for c in notebook.cells if not (c.is_check and _is_all_comment(c.solved))]
    cells = [
        cell.released
        | {"source": cell.solved}
        | ({"attachments": cell.attachments} if cell.attachments else {})
        for cell in shown
    ]
    version = node(cells, notebook.metadata)
    for cell in version.cells:
        for name in ("deletable", "editable"):
            cell.metadata.pop(name, None)
        for name in ("checksum", "cell_type"):
            cell.metadata.get("nbgrader", {}).pop(name, None)
    return version


def _is_all_comment(text: str) -> bool:
    return all(line.startswith("#") for line in text.splitlines())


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
        files.lay_out(Path(scratch), lesson.files)
        try:
            client.execute(cwd=scratch, stderr=DEVNULL, stdout=DEVNULL)
        except (CellTimeoutError, DeadKernelError) as error:
            raise UserError(
                f"In {lesson.name} una cella ferma il kernel, o dura più di {SECONDS_A_CELL} s."
            ) from error
    for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
        # Readers have no kernel: of a slider they see the still picture.
        output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
    notebook.metadata = metadata
    return notebook
