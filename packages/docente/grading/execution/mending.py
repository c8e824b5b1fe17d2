"""Looks for one small edit of a wrong answer that passes every check. It never changes a mark."""

import ast
import re
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from corso.controlli.failure import CRASHES, TO_DO

from ...course import names
from ...course.lesson import Cell, Exercise
from ..result import Outcome
from . import judge
from .edits import Edit, edits
from .sitting import Findings, Sitting
from .verdicts import Examination, Plan

MOST_TRIES, MOST_FULL_TRIES, LONGEST_CODE = 400, 60, 10_000
# The search is counted in tries. These only stop edits that never end.
SECONDS_A_TRY, SECONDS_A_SEARCH = 2, 30
SEED = re.compile(r"(seme=|default_rng\()(\d+)")
FRESH_SEEDS = (1000, 2000)


def reseeded(source: str, shift: int) -> str:
    """The same check on other random data."""
    return SEED.sub(lambda seed: f"{seed[1]}{int(seed[2]) + shift}", source)


def mends(exam: Examination, outcomes: dict[str, Outcome], plan: Plan) -> dict[str, Edit]:
    """For the wrong answers that no known mistake explains."""
    failed = set()
    for name, exercise in exam.work.notebook.exercises.items():
        lost = {c.name: outcomes[c.name] for c in exercise.checks if outcomes[c.name].failure}
        is_judged = all(c.uses_kit and c.name not in plan.beside for c in exercise.checks)
        if is_judged and name in exam.work.answers and all(map(_is_unexplained, lost.values())):
            failed |= set(lost)
    if failed:
        limits = replace(exam.limits, secondi=min(exam.limits.secondi, SECONDS_A_TRY))
        findings = Findings(SECONDS_A_SEARCH, fatal_cells=set(exam.findings.fatal_cells))
        # Whatever goes wrong in the search, the mark stands.
        with judge.desk(exam.lesson), suppress(Exception):
            return Workshop(exam.work, replace(exam.room, limits=limits), findings, {}).mend(failed)
    return {}


def _is_unexplained(outcome: Outcome) -> bool:
    """A cause that rests only on an exception's class is a guess."""
    failure = outcome.failure
    if not failure or outcome.is_final or outcome.doubt or failure.esito == TO_DO:
        return False
    return not failure.causa or failure.esito.startswith(CRASHES)


class Workshop(Sitting):
    """A sitting of its own, which gives out only whether an edit passes."""

    def mend(self, failed: set[str]) -> dict[str, Edit]:
        """By exercise. A mended answer stays in place, so a later one is not blamed for it."""
        owners = self.work.notebook.owner
        pending, found = {owners[name] for name in failed}, {}
        with self.seated():
            for step in self.work.steps:
                if step.code is not None:
                    self.run_cell(step)
                elif step.cell and (exercise := owners[step.cell.name]) in pending:
                    pending.remove(exercise)
                    if edit := self._search(exercise, failed):
                        found[exercise.name] = edit
        return found

    def _search(self, exercise: Exercise, failed: set[str]) -> Edit | None:
        texts = [step.code or "" for step in self.done if step.exercise == exercise.name]
        code = _definitions(texts[-1]) if texts else ""
        if not 0 < len(code.strip()) < LONGEST_CODE:
            return None
        checks = sorted(exercise.checks, key=lambda check: check.name not in failed)
        visible = [names.python(check.solved) for check in checks]

        def is_promising(code: str) -> bool:
            """Defines it, and makes the visible trials beside it, where they cost little."""
            return not self.timed(lambda: self.session.ask("try", code, visible), exercise.name)[1]

        if is_promising(code) and self._passes(checks):
            return None
        promising = (e for e in islice(edits(code), MOST_TRIES) if is_promising(e.code))
        for edit in islice(promising, MOST_FULL_TRIES):
            # An edit may fit the checks' own data by chance.
            if all(self._passes(checks, shift) for shift in (0, *FRESH_SEEDS)):
                return edit
        is_promising(code)
        return None

    def _passes(self, checks: list[Cell], shift: int = 0) -> bool:
        return not any(
            self.run_check(check, source).failure
            for check in checks
            if (source := reseeded(check.full, shift)) != check.full or not shift
        )


def _definitions(text: str) -> str:
    """The cell's functions and classes, each on the lines where it stands."""
    kinds = ast.FunctionDef | ast.ClassDef
    kept = {
        at for each in names.statements(text) if isinstance(each.node, kinds) for at in each.lines
    }
    return "\n".join(
        line * (at in kept) for at, line in enumerate(names.python(text).split("\n"), 1)
    )
