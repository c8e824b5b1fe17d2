"""Turns AUTOTEST lines into assertions. nbgrader runs the master for that, so they are kept."""

import copy
import logging
import tempfile
import traceback
from pathlib import Path
from typing import Any

import nbgrader
from nbgrader.preprocessors import InstantiateTests
from traitlets.config import Config

from .. import UserError
from ..io import files, terminal
from .lesson import grade_id

NBGRADERS_TEMPLATES = Path(nbgrader.__file__).parent / "docs/source/user_guide/autotests.yml"


def instantiate(
    place: str, master: Any, beside: dict[str, Path], config: Config, root: Path, cache: Path
) -> None:
    step = InstantiateTests(config=config, log=logging.Logger("silent", logging.CRITICAL))
    if not any(c.cell_type == "code" and step.autotest_delimiter in c.source for c in master.cells):
        return
    places = [
        beside.get(step.autotest_filename),
        root / step.autotest_filename,
        NBGRADERS_TEMPLATES,
    ]
    templates = next(path for path in places if path and path.is_file())
    inputs = [path.read_bytes() for path in (templates, *beside.values())]
    key = files.digest([*(cell.source for cell in master.cells), *inputs])
    sources = files.read_json(cache / f"{key}.json", None)
    if sources is None:
        step.autotest_filename = str(templates)
        sources = _run(place, copy.deepcopy(master), beside, step)
        files.write_json(cache / f"{key}.json", sources)
    for cell, source in zip(master.cells, sources, strict=True):
        cell.source = source


def _run(place: str, master: Any, beside: dict[str, Path], step: Any) -> list[str]:
    if master.metadata.get("kernelspec", {}).get("name") not in step.comment_strs:
        master.metadata["kernelspec"] = {"name": "python3"}
    with tempfile.TemporaryDirectory() as scratch, terminal.children_silenced():
        files.lay_out(Path(scratch), beside)
        try:
            step.preprocess(master, {"metadata": {"path": scratch}})
        except Exception as error:
            if step.kc:
                step.kc.shutdown()
            frames = (frame.f_locals for frame, _ in traceback.walk_tb(error.__traceback__))
            cell = next((each["cell"] for each in frames if "cell" in each), master.cells[0])
            name = grade_id(cell) or cell.source.strip().partition("\n")[0]
            cause = f"{getattr(error, 'ename', type(error).__name__)}: "
            cause += str(getattr(error, "evalue", error))
            raise UserError(
                f"In {place} non riesco a ricavare gli AUTOTEST: la cella «{name}» si ferma "
                f"con {cause}"
            ) from error
    return [cell.source for cell in master.cells]
