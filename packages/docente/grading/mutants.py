"""Finds the small edits of a model answer that its checks let through. Runs in a worker."""

import ast
import itertools
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from corso.controlli import Prove
from corso.controlli.causes import by_key

from ..course.lesson import Cell, Exercise, Lesson
from ..course.settings import Limits
from .execution.edits import edits
from .execution.mending import SECONDS_A_TRY
from .execution.workshop import Workshop, reseeded
from .study import at_the_model

# Other data for the same cases: a shift of the seeds, and a factor on the numbers.
OTHER_DATA = [(1000, 1), (2000, 1), (3000, 0.2), (4000, 3), (5000, -1)]
# A table of this many rows also loses a fifth of them.
LONG = 40


@dataclass
class Report:
    tried: int
    # Whether the checks have data that can be varied, to tell harmless edits from the others.
    is_sifted: bool
    # Each line, before and after.
    survivors: list[tuple[str, str]] = field(default_factory=list)


def survivors(lesson: Lesson, name: str, limits: Limits, course: Path | None) -> Report:
    """The edits that pass the checks, less those that also pass them on other data."""
    exercise = lesson.exercises[name]
    with at_the_model(lesson, name, limits, course, SECONDS_A_TRY) as workshop:
        code = workshop.definitions(exercise)
        tried = list(edits(code))
        of_the_model, is_varied = _passed_elsewhere(workshop, exercise)
        report = Report(len(tried), is_varied)
        # The quick trial has a budget, which a model answer may be too slow for.
        quick = exercise.checks if workshop.define(code, exercise.checks) else []
        for edit in tried:
            if not (workshop.define(edit.code, quick) and workshop.passes(exercise.checks)):
                continue
            if not (is_varied and of_the_model <= _passed_elsewhere(workshop, exercise)[0]):
                report.survivors.append((edit.line, _changed_line(code, edit.code)))
    return report


def _passed_elsewhere(
    workshop: Workshop, exercise: Exercise
) -> tuple[set[tuple[int, str, str]], bool]:
    """The trials passed on other data, and whether the data of any of them differ at all."""
    passed = {
        (shift, check.name, key): is_varied
        for (shift, factor), check in itertools.product(OTHER_DATA, exercise.checks)
        for key, is_varied in _passed(workshop, check, shift, factor).items()
    }
    return set(passed), any(passed.values())


def _passed(workshop: Workshop, check: Cell, shift: int, factor: float) -> dict[str, bool]:
    """By trial, whether its data have changed."""
    add, varied, source = Prove.add, set(), reseeded(check.full, shift)

    def add_other(cases: Prove, name: str, data: list[tuple[str, Any]]) -> None:
        if any(_is_measured(value) or _is_long(value) for _, value in data):
            varied.add(name)
        add(cases, name, [(label, _scaled(_thinned(each, shift), factor)) for label, each in data])

    with patch.object(Prove, "add", add_other):
        trials = by_key(workshop.run_check(check, source).trials)
    return {
        key: source != check.full or trial.name in varied
        for key, trial in trials.items()
        if not trial.failure
    }


def _is_measured(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind == "f" and value.ndim > 0


def _is_long(value: Any) -> bool:
    return max(getattr(value, "shape", ())[:1], default=0) >= LONG


def _thinned(value: Any, seed: int) -> Any:
    """Arguments of one length lose the same rows."""
    return value[np.random.default_rng(seed).random(len(value)) < 0.8] if _is_long(value) else value


def _scaled(value: Any, factor: float) -> Any:
    if not _is_measured(value):
        return value
    # Columns of ones and of indicators stay as they are.
    return np.where(np.isin(value, (0, 1)).all(axis=0), value, factor * value)


def _changed_line(before: str, after: str) -> str:
    old = ast.unparse(ast.parse(before)).split("\n")
    pairs = itertools.zip_longest(old, after.split("\n"), fillvalue="")
    return next(new.strip() for line, new in pairs if line != new)
