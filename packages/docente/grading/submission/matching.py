"""Works out what each submitted cell is, whatever was done to the notebook.

A given cell that comes back unchanged is recognised by its text. Ids are only a hint of where
a changed cell came from: no point and no check depends on them.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...course import names
from ...course.lesson import Cell, Notebook, grade_id, squeezed, text_digest
from .reading import Submitted


@dataclass(eq=False)
class Match:
    cell: Submitted
    # The master's cell that this one is or was.
    origin: Cell | None
    # The student wrote or changed it.
    is_own: bool
    is_code: bool
    # The exercises that it answers.
    answers: list[str] = field(default_factory=list)

    @property
    def is_switched_off(self) -> bool:
        return self.is_code and (self.cell.kind != "code" or self.is_timed)

    @property
    def is_timed(self) -> bool:
        """A kernel forgets the names that %%timeit defines."""
        return self.is_own and self.cell.text.lstrip().startswith("%%timeit")


def match(notebook: Notebook, cells: list[Submitted]) -> list[Match]:
    required, matches = _required_names(notebook), []
    for cell, origin in zip(cells, _origins(notebook, cells), strict=True):
        is_answer = bool(origin and origin.is_answer)
        as_given = squeezed(cell.text) in ("", squeezed(origin.blank) if origin else "")
        is_own = not as_given and (is_answer or text_digest(cell.text) not in notebook.earlier)
        keeps_its_kind = origin and (is_answer or not is_own)
        each = Match(cell, origin, is_own, origin.is_code if origin else False)
        each.is_code = each.is_code if keeps_its_kind else cell.kind == "code"
        if is_own and origin and is_answer:
            each.answers.append(origin.name)
        if is_own and each.is_code:
            bound = names.bound(cell.text)
            each.answers += [n for n in required if required[n] & bound and n not in each.answers]
        matches.append(each)
    live = {name for each in matches if not each.is_switched_off for name in each.answers}
    return [each for each in matches if not _is_idle(each, live)]


def _is_idle(each: Match, live: set[str]) -> bool:
    """A switched-off answer counts only where there is no live one."""
    if each.answers:
        return each.is_switched_off and not live.isdisjoint(each.answers)
    return each.is_timed


def _origins(notebook: Notebook, cells: list[Submitted]) -> Iterator[Cell | None]:
    by_hint = {h: c for c in notebook.cells for h in (c.released["id"], grade_id(c.released)) if h}
    by_text: dict[str, list[Cell]] = {}
    for cell in notebook.cells:
        by_text.setdefault(squeezed(cell.blank), []).append(cell)
    origins, seen = [], set()
    for submitted in cells:
        origin = next((by_hint[hint] for hint in submitted.hints if hint in by_hint), None)
        same = by_text.get(squeezed(submitted.text))
        if same and origin not in same and submitted.text.strip():
            # Equal texts, such as two empty answers, are told apart by their order.
            origin = next((cell for cell in same if cell not in seen), same[0])
        seen.add(origin)
        origins.append(origin)
    # A lone stranger between two known cells stands for the one that is missing there.
    position = {cell: at for at, cell in enumerate(notebook.cells)}
    padded = [-1, *(position.get(origin) if origin else None for origin in origins), len(position)]
    for before, origin, after, submitted in zip(padded, origins, padded[2:], cells, strict=False):
        if not origin and before is not None and after == before + 2:
            missing = notebook.cells[before + 1]
            if missing not in seen and missing.released["cell_type"] == submitted.kind:
                origin = missing
        yield origin


def _required_names(notebook: Notebook) -> dict[str, set[str]]:
    """By exercise, the names that its checks use, and that it alone defines."""
    code = [cell.solved for cell in notebook.cells if cell.is_answer and cell.is_code]
    times = Counter(name for text in code for name in names.bound(text))
    unique = {name for name in times if times[name] == 1} - names.imported(code)
    return {
        name: {used for check in exercise.checks for used in names.read(check.full)}
        & names.bound(exercise.cell.solved)
        & unique
        for name, exercise in notebook.exercises.items()
        if exercise.checks and exercise.cell.is_answer
    }
