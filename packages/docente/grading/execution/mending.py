"""Looks for one small edit of a wrong answer that passes every check. It never changes a mark."""

import ast
import re
from itertools import islice

from ...course import names
from ...course.lesson import Cell, Exercise
from .edits import Edit, edits
from .sitting import Sitting

MOST_TRIES, MOST_FULL_TRIES, LONGEST_CODE = 400, 60, 10_000
SEED = re.compile(r"(seme=|default_rng\()(\d+)")
FRESH_SEEDS = (1000, 2000)


def reseeded(source: str, shift: int) -> str:
    """The same check on other random data."""
    return SEED.sub(lambda seed: f"{seed[1]}{int(seed[2]) + shift}", source)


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
