"""A sitting in which one answer is replaced by other versions of it, one after another."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from ...course import names
from ...course.lesson import Cell, Exercise
from .sitting import Findings, Sitting
from .verdicts import Examination, Plan

SEED = re.compile(r"(seme=|default_rng\()(\d+)")
# A version that runs more lines than this on the visible trials is taken never to end.
MOST_LINES = 20_000


def reseeded(source: str, shift: int) -> str:
    """The same check on other random data."""
    return SEED.sub(lambda seed: f"{seed[1]}{int(seed[2]) + shift}", source)


@dataclass
class Workshop(Sitting):
    plan: Plan = field(default_factory=Plan)

    @classmethod
    def of(cls, exam: Examination, plan: Plan, seconds_a_try: float, seconds: float) -> Self:
        limits = replace(exam.limits, secondi=min(exam.limits.secondi, seconds_a_try))
        findings = Findings(seconds, fatal_cells=set(exam.findings.fatal_cells))
        return cls(exam.work, replace(exam.room, limits=limits), findings, {}, plan=plan)

    def visit(self, exercises: set[Exercise]) -> Iterator[Exercise]:
        """Runs the notebook, and stops at the first check of each of these."""
        pending = set(exercises)
        with self.seated():
            for step in self.work.steps:
                if step.code is not None and pending:
                    self.run_cell(step)
                elif (
                    step.cell and (owner := self.work.notebook.owner.get(step.cell.name)) in pending
                ):
                    pending.remove(owner)
                    yield owner

    def definitions(self, exercise: Exercise) -> str:
        """The answer's functions and classes, each on the lines where it stands."""
        text = "".join([s.code or "" for s in self.done if s.exercise == exercise.name][-1:])
        kinds = ast.FunctionDef | ast.ClassDef
        kept = {at for s in names.statements(text) if isinstance(s.node, kinds) for at in s.lines}
        lines = enumerate(names.python(text).split("\n"), 1)
        return "\n".join(line * (at in kept) for at, line in lines)

    def define(self, code: str, checks: Sequence[Cell] = ()) -> bool:
        """Whether it passes these checks' visible trials, which cost little beside it."""
        visible = [names.python(self.plan.visible[check.name]) for check in checks]
        topic = self.work.notebook.owner[checks[0].name].name if checks else ""
        passed, _ = self.timed(lambda: self.session.ask("try", code, visible, MOST_LINES), topic)
        return passed is True

    def passes(self, checks: list[Cell], shift: int = 0) -> bool:
        return not any(
            self.run_check(check, source, to_the_end=False).failure
            for check in checks
            if (source := reseeded(check.full, shift)) != check.full or not shift
        )
