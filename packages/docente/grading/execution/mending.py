"""Looks for one small edit of a wrong answer that passes every check. It never changes a mark."""

import re
from contextlib import suppress
from itertools import islice

from corso.controlli.failure import CRASHES, TO_DO

from ...course.lesson import Exercise
from ..result import Outcome
from . import judge
from .edits import Edit, edits
from .verdicts import Examination, Plan
from .workshop import Workshop

MOST_TRIES, MOST_FULL_TRIES, LONGEST_CODE = 400, 60, 10_000
# The search is counted in tries. These only stop edits that never end.
SECONDS_A_TRY, SECONDS_A_SEARCH = 2, 30
FRESH_SEEDS = (1000, 2000)
COMPARES_VALUES = re.compile(r"\bconfronta\(|\.expect\(\[(?!None)")


def mends(exam: Examination, outcomes: dict[str, Outcome], plan: Plan) -> dict[str, Edit]:
    """For the wrong answers that no known mistake explains."""
    failed = set()
    for name, exercise in exam.work.notebook.exercises.items():
        lost = {c.name: outcomes[c.name] for c in exercise.checks if outcomes[c.name].failure}
        is_judged = all(c.uses_kit and c.name not in plan.beside for c in exercise.checks)
        is_open = is_judged and name in exam.work.answers and _is_pinned_down(exercise, plan)
        if is_open and all(map(_is_unexplained, lost.values())):
            failed |= set(lost)
    if failed:
        # Whatever goes wrong in the search, the mark stands.
        with judge.desk(exam.lesson), suppress(Exception):
            return _mend(Workshop.of(exam, plan, SECONDS_A_TRY, SECONDS_A_SEARCH), failed)
    return {}


def _is_pinned_down(exercise: Exercise, plan: Plan) -> bool:
    """A senseless edit may have the properties asked for, or an analysis's few coarse results."""
    has_values = any(COMPARES_VALUES.search(plan.visible[check.name]) for check in exercise.checks)
    return has_values and not exercise.lends_tools


def _is_unexplained(outcome: Outcome) -> bool:
    """A cause that rests only on an exception is worth less than an edit that works."""
    failure = outcome.failure
    if not failure or outcome.is_final or outcome.doubt or failure.esito == TO_DO:
        return False
    return not failure.causa or failure.esito.startswith(CRASHES)


def _mend(workshop: Workshop, failed: set[str]) -> dict[str, Edit]:
    """By exercise. A mended answer stays in place, so a later one is not blamed for it."""
    owners = workshop.work.notebook.owner
    found = {
        exercise.name: _search(workshop, exercise, failed)
        for exercise in workshop.visit({owners[name] for name in failed})
    }
    return {name: edit for name, edit in found.items() if edit}


def _search(workshop: Workshop, exercise: Exercise, failed: set[str]) -> Edit | None:
    code = workshop.definitions(exercise)
    if not 0 < len(code.strip()) < LONGEST_CODE:
        return None
    # An edit that made up for the mistake of another answer would be a false cause.
    if not all(workshop.define("", other.checks) for other in workshop.work.rests_on(exercise)):
        return None
    checks = sorted(exercise.checks, key=lambda check: check.name not in failed)
    if workshop.define(code, checks) and workshop.passes(checks):
        return None
    promising = (e for e in islice(edits(code), MOST_TRIES) if workshop.define(e.code, checks))
    for edit in islice(promising, MOST_FULL_TRIES):
        # An edit may fit the checks' own data by chance.
        if all(workshop.passes(checks, shift) for shift in (0, *FRESH_SEEDS)):
            return edit
    workshop.define(code)
    return None
