"""A lesson as plain data: its notebooks, their cells, and the exercises that these make."""

import json
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from corso import controlli

from ..io import files
from . import names

Json = dict[str, Any]
ILLUSTRATION = "illustrazione"
OWN_WORK = "senza-librerie"
# In a check's visible part, what follows this line was written from the model answer's results.
RECORDED = "\n# Valori attesi\n"
EXAM = "esame"
KIT = re.compile(rf"^(?:from|import) corso\b.*\b(controlli|{'|'.join(controlli.__all__)})\b", re.M)
PERSONAL = re.compile(r"^(?P<name>\w+) *= *personale\((?P<arguments>[^()]*)\)", re.M)


@lru_cache(maxsize=512)
def squeezed(text: str) -> str:
    lines = unicodedata.normalize("NFC", text).strip().splitlines()
    return "\n".join(line.rstrip() for line in lines)


def text_digest(text: str) -> str:
    return files.digest([squeezed(text)])[:16]


def grade_id(cell: Json) -> str:
    return cell["metadata"].get("nbgrader", {}).get("grade_id", "")


def notebook_text(cells: list[Json], metadata: Json) -> str:
    whole = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(whole, ensure_ascii=False)


@dataclass(eq=False)
class Cell:
    # Its grade_id, made unique in the lesson; empty if it has none.
    name: str
    # As students get it.
    released: Json
    # As the instructor wrote it; then without markers and hidden tests; then its marking scheme.
    full: str
    solved: str
    scheme: str = ""
    attachments: Json | None = None

    @property
    def blank(self) -> str:
        return self.released["source"]

    @property
    def without_scheme(self) -> str:
        return self.solved.replace(self.scheme.strip(), "").strip()

    @property
    def is_code(self) -> bool:
        return self.released["cell_type"] == "code"

    @property
    def flags(self) -> Json:
        return self.released["metadata"].get("nbgrader", {})

    @property
    def tags(self) -> list[str]:
        return self.released["metadata"].get("tags", [])

    @property
    def is_answer(self) -> bool:
        return bool(self.flags.get("solution"))

    @property
    def is_task(self) -> bool:
        return bool(self.flags.get("task"))

    @property
    def is_check(self) -> bool:
        return bool(self.flags.get("grade")) and not (self.is_answer or self.is_task)

    @property
    def is_setup(self) -> bool:
        """Given code that answers may rely on."""
        return self.is_code and not (self.is_answer or self.is_check or ILLUSTRATION in self.tags)

    @property
    def points(self) -> float | None:
        return float(self.flags["points"]) if self.flags.get("grade") or self.is_task else None

    @property
    def title(self) -> str:
        """A check's opening comment or docstring."""
        opening = re.match(r"\s*(?:#+|\"\"\"|''')\s*(?:Controllo[^:\n]*: *)?(.*)", self.blank)
        return (opening and opening[1].strip("\"' ")) or f"controllo {self.name}"

    @property
    def uses_kit(self) -> bool:
        """Such a check compares values, and says itself which forms of them it accepts."""
        return bool(KIT.search(self.full))


@dataclass(eq=False)
class Exercise:
    """An answer cell with its checks, a task, or checks that follow no answer."""

    cell: Cell
    heading: str
    statement: str
    checks: list[Cell] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.cell.name

    @property
    def title(self) -> str:
        return self.heading.replace("`", "")

    @property
    def is_code(self) -> bool:
        return self.cell.is_code

    @property
    def by_hand(self) -> bool:
        return self.cell.points is not None and not self.cell.is_check

    @property
    def lends_tools(self) -> bool:
        """Its checks put right versions of the earlier answers in place of the student's."""
        return any("prestando=" in check.full for check in self.checks)

    @property
    def names(self) -> set[str]:
        """Those that the student is asked to define."""
        code = self.cell.solved if self.cell.is_answer and self.is_code else ""
        return names.bound(code) - names.imported([code])

    def related(self, checks: Iterable[str]) -> list[Cell]:
        """All the checks that try the same functions as these."""
        tried = {check: names.read(check.full) & self.names for check in self.checks}
        wanted = [found for check, found in tried.items() if check.name in checks]
        return [check for check, found in tried.items() if found in wanted]

    @property
    def graded_cells(self) -> dict[str, float]:
        return {c.name: c.points for c in (self.cell, *self.checks) if c.points is not None}

    @property
    def points(self) -> float:
        return sum(self.graded_cells.values())


@dataclass(eq=False)
class Notebook:
    name: str
    cells: list[Cell]
    metadata: Json
    # Digests of the texts that its cells had in earlier bundles.
    earlier: set[str] = field(default_factory=set)

    @cached_property
    def exercises(self) -> dict[str, Exercise]:
        """A check belongs to the exercise that its ID starts with, or else to the one above it."""
        found: dict[str, Exercise] = {}
        heading, statement, above = "", "", None
        answers = [cell.name for cell in self.cells if cell.is_answer]
        owners = {}
        for cell in self.cells:
            if not cell.is_code and not cell.is_answer:
                *_, last = [None, *re.finditer(r"^#{2,} (.+)", cell.blank, re.M)]
                heading = last[1] if last else heading
                statement = cell.blank[last.end() :] if last else f"{statement}\n\n{cell.blank}"
            if cell.is_check:
                named = [name for name in answers if cell.name.startswith(f"{name}_")]
                owners[cell] = max(named, key=len, default=above or cell.name)
            if cell.is_answer or cell.is_task or owners.get(cell) == cell.name:
                # nbgrader's own ids say nothing to a reader.
                label = f"Esercizio {len(found) + 1}" if "cell-" in cell.name else cell.name
                found[cell.name] = Exercise(cell, heading or label, statement.strip())
                heading, statement = "", ""
                above = cell.name if cell.is_code else above
        for check, owner in owners.items():
            found[owner].checks.append(check)
        return found

    @cached_property
    def checks(self) -> dict[str, Cell]:
        return {cell.name: cell for cell in self.cells if cell.is_check}

    @cached_property
    def owner(self) -> dict[str, Exercise]:
        """By check."""
        return {check.name: each for each in self.exercises.values() for check in each.checks}

    @cached_property
    def imports_kit(self) -> bool:
        """Then its students have `corso`, and get the notebook with the checks out of sight."""
        code = (cell.blank for cell in self.cells if cell.is_code)
        return any(re.search(r"^(?:from|import) corso\b", text, re.M) for text in code) or any(
            check.uses_kit for check in self.checks.values()
        )

    @cached_property
    def seed_name(self) -> str:
        """The variable that a given cell takes from `personale`, if the data are personal."""
        calls = (PERSONAL.search(cell.blank) for cell in self.cells if cell.is_setup)
        return next((call["name"] for call in calls if call), "")

    @property
    def model_answers(self) -> dict[str, str]:
        return {cell.name: cell.solved for cell in self.cells if cell.is_answer}

    def with_answers(self, answers: dict[str, str]) -> list[Json]:
        """The cells as nbgrader would release them, with these exercises filled in."""
        return [c.released | {"source": answers.get(c.name, c.blank)} for c in self.cells]

    def text(self, answers: dict[str, str]) -> str:
        return notebook_text(self.with_answers(answers), self.metadata)


@dataclass(eq=False)
class Lesson:
    """What nbgrader calls an assignment."""

    name: str
    notebooks: list[Notebook]
    # The data and modules that go with the notebooks, by their path from there.
    files: dict[str, Path] = field(default_factory=dict)
    # Those of them that students are meant to change.
    editable: list[str] = field(default_factory=list)
    # By exercise: the right and wrong answers beside the master, and what `genera` saw them do.
    examples: dict[str, list[Json]] = field(default_factory=dict)
    studies: dict[str, Json] = field(default_factory=dict)
    # Makes personal data differ from one course and lesson to the next.
    salt: str = ""

    @property
    def is_personal(self) -> bool:
        return any(notebook.seed_name for notebook in self.notebooks)

    @property
    def is_exam(self) -> bool:
        return any(EXAM in cell.tags for notebook in self.notebooks for cell in notebook.cells)

    @cached_property
    def title(self) -> str:
        prose = (cell.blank for cell in self.notebooks[0].cells if not cell.is_code)
        headings = (re.match(r"\s*# (.+)", text) for text in prose)
        heading = next(filter(None, headings), None)
        return heading[1] if heading and len(self.notebooks) == 1 else self.name

    @cached_property
    def exercises(self) -> dict[str, Exercise]:
        return {k: v for each in self.notebooks for k, v in each.exercises.items()}

    @cached_property
    def checks(self) -> dict[str, Cell]:
        return {k: v for each in self.notebooks for k, v in each.checks.items()}

    @cached_property
    def graded_cells(self) -> dict[str, float]:
        return {k: v for each in self.exercises.values() for k, v in each.graded_cells.items()}

    @property
    def points(self) -> float:
        return sum(self.graded_cells.values())

    @property
    def automatic_points(self) -> float:
        return sum(map(self.graded_cells.__getitem__, self.checks))

    @property
    def model_answers(self) -> dict[str, str]:
        return {k: v for each in self.notebooks for k, v in each.model_answers.items()}

    @property
    def uses_kit(self) -> bool:
        return any(check.uses_kit for check in self.checks.values())

    @cached_property
    def fingerprint(self) -> str:
        """Of all that decides a mark: prose is left out, so mending a typo regrades nothing."""
        cells = [
            json.dumps([cell.name, cell.is_code and cell.full, cell.points, cell.tags])
            + str([cell.flags.get(flag) for flag in ("solution", "task", "locked")])
            for notebook in self.notebooks
            for cell in notebook.cells
            if cell.is_code or cell.name
        ]
        beside = [files.digest([name, path.read_bytes()]) for name, path in self.files.items()]
        return files.digest([*cells, *beside, *self.editable])

    def basis(self, name: str) -> str:
        """A digest of all in the lesson that an exercise's study rests on."""
        exercise = self.exercises[name]
        given = [c for n in self.notebooks for c in n.cells if c.is_setup or c.is_answer]
        cells = [cell.full for cell in (*given, *exercise.checks) if cell.is_code]
        beside = [path.read_bytes() for path in self.files.values()]
        return files.digest([*cells, *beside, json.dumps(self.examples.get(name), default=str)])

    def title_of(self, exercise: Exercise) -> str:
        notebook, _, _ = exercise.name.rpartition("/")
        several = notebook and len(self.notebooks) > 1
        return f"{notebook}: {exercise.title}" if several else exercise.title
