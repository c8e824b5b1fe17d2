"""A master notebook: its exercises, checks and written questions."""

import json
import re
import symtable
import textwrap
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from . import UserError, files

Cell = dict[str, Any]
ILLUSTRATION = "illustrazione"
OWN_WORK = "senza-librerie"
HIDDEN_REGION = re.compile(r"^.*BEGIN HIDDEN TESTS.*\n(?:.*\n)*?.*END HIDDEN TESTS.*\n?", re.M)
IMPORT = re.compile(r"^(?:from [\w.]+ )?import (?:\([^)]*\)|.+)", re.M)
SOLUTION_REGION = re.compile(r"^([ \t]*).*BEGIN SOLUTION.*\n(?:.*\n)*?.*END SOLUTION.*", re.M)
SCHEME_REGION = re.compile(r"^.*BEGIN MARK SCHEME.*\n(?:.*\n)*?.*END MARK SCHEME.*\n?", re.M)
MARKER_LINE = re.compile(r"^.*(?:BEGIN|END) (?:SOLUTION|MARK SCHEME).*\n?", re.M)


def source(cell: Cell) -> str:
    return "".join(cell["source"])


def grading(cell: Cell) -> dict[str, Any]:
    return cell["metadata"].get("nbgrader", {})


def grade_id(cell: Cell) -> str:
    return grading(cell).get("grade_id", "")


def tags(cell: Cell) -> list[str]:
    return cell["metadata"].get("tags", [])


def solved(text: str) -> str:
    """A master's cell with its solution, but no markers and no hidden tests."""
    return MARKER_LINE.sub("", HIDDEN_REGION.sub("", text)).rstrip()


def notebook_text(cells: list[Cell], metadata: dict[str, Any]) -> str:
    whole = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(whole, ensure_ascii=False)


@dataclass
class Check:
    name: str
    points: float
    source: str

    @property
    def title(self) -> str:
        first = solved(self.source).partition("\n")[0]
        return re.sub(r"^#+ *(Controllo[^:]*: *)?", "", first) if first[:1] == "#" else self.name


@dataclass
class Exercise:
    """One solution cell. With `hand_points` it is marked by hand, otherwise by its checks."""

    name: str
    title: str
    is_code: bool
    answer: str
    own_work: bool
    hand_points: float | None
    checks: list[Check] = field(default_factory=list)

    @property
    def graded_cells(self) -> dict[str, float]:
        by_hand = {} if self.hand_points is None else {self.name: self.hand_points}
        return by_hand | {check.name: check.points for check in self.checks}


@dataclass
class Lesson:
    name: str
    cells: list[Cell]
    metadata: dict[str, Any]
    # By cell type, what stands in place of a solution.
    stubs: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, master: Path, stubs: dict[str, str]) -> "Lesson":
        notebook = load(master)
        return cls(master.stem, notebook["cells"], notebook["metadata"], stubs)

    @cached_property
    def released(self) -> list[Cell]:
        """The cells that students get. The copy in notebooks/ will not do: people solve it."""

        def blank(cell: Cell) -> str:
            text, stub = HIDDEN_REGION.sub("", source(cell)), self.stubs.get(cell["cell_type"], "")
            text, regions = SOLUTION_REGION.subn(lambda m: textwrap.indent(stub, m[1]), text)
            whole = grading(cell).get("solution") and not regions
            return stub if whole else SCHEME_REGION.sub("", text).rstrip()

        return [cell | {"source": blank(cell)} for cell in self.cells]

    @cached_property
    def title(self) -> str:
        heading = re.search(r"^# (.+)", source(self.cells[0]), re.M)
        return heading[1] if heading else self.name

    @cached_property
    def exercises(self) -> dict[str, Exercise]:
        found: dict[str, Exercise] = {}
        heading, names = "", set()
        for cell in self.cells:
            meta, text = grading(cell), source(cell)
            name, is_code = grade_id(cell), cell["cell_type"] == "code"
            if name and name in names:
                raise UserError(f"{self.name}: due celle hanno lo stesso ID «{name}».")
            names.add(name)
            if meta.get("solution") or meta.get("task"):
                points = float(meta["points"]) if meta.get("grade") or meta.get("task") else None
                own_work = OWN_WORK in tags(cell)
                found[name] = Exercise(name, heading or name, is_code, text, own_work, points)
                heading = ""
            elif not is_code and (titles := re.findall(r"^#{2,} (.+)", text, re.M)):
                heading = titles[-1].replace("`", "")
        for cell in self.cells:
            meta = grading(cell)
            if meta.get("grade") and not meta.get("solution"):
                name = meta["grade_id"]
                owners = [each for each in found if name.startswith(f"{each}_")]
                if not owners or cell["cell_type"] != "code":
                    raise UserError(
                        f"{self.name}: il controllo «{name}» deve essere una cella di codice con "
                        "ID <esercizio>_<che cosa controlla>."
                    )
                check = Check(name, float(meta["points"]), source(cell))
                found[max(owners, key=len)].checks.append(check)
        return found

    @cached_property
    def graded_cells(self) -> dict[str, float]:
        return {k: v for each in self.exercises.values() for k, v in each.graded_cells.items()}

    @cached_property
    def points(self) -> float:
        return sum(self.graded_cells.values())

    @cached_property
    def automatic_points(self) -> float:
        return sum(check.points for each in self.exercises.values() for check in each.checks)

    @cached_property
    def setup(self) -> list[str]:
        """The given code that answers may rely on."""
        return [
            source(cell)
            for cell in self.cells
            if cell["cell_type"] == "code"
            and ILLUSTRATION not in tags(cell)
            and not (grading(cell).get("solution") or grading(cell).get("grade"))
        ]

    @cached_property
    def imports(self) -> list[str]:
        """The import statements of the set-up and of the model answers."""
        code = self.setup + [each.answer for each in self.exercises.values() if each.is_code]
        return list(dict.fromkeys(IMPORT.findall("\n".join(code))))

    @cached_property
    def imported_names(self) -> set[str]:
        return set(symtable.symtable("\n".join(self.imports), "", "exec").get_identifiers())

    @cached_property
    def fingerprint(self) -> str:
        """Of all that decides a mark: prose is left out, so mending a typo regrades nothing."""
        return files.digest(
            json.dumps([source(cell), grading(cell), tags(cell)], sort_keys=True)
            for cell in self.cells
            if cell["cell_type"] == "code" or grading(cell)
        )

    def with_answers(self, answers: dict[str, str]) -> list[Cell]:
        """The student's notebook with these exercises filled in."""
        return [
            cell | {"source": answers.get(grade_id(cell), cell["source"])} for cell in self.released
        ]

    @property
    def model_answers(self) -> dict[str, str]:
        return {name: solved(exercise.answer) for name, exercise in self.exercises.items()}


def load(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise UserError(f"Manca {path}: il notebook deve chiamarsi come la sua cartella.")
    try:
        notebook = json.loads(path.read_bytes())
        notebook["cells"][0]["metadata"]
    except (ValueError, LookupError, TypeError) as error:
        raise UserError(f"{path} non è un notebook leggibile.") from error
    return notebook
