"""The code to run and the checks to make, in the order of Restart and Run All."""

import ast
from dataclasses import dataclass

from ...course import names
from ...course.lesson import ILLUSTRATION, Cell, Notebook
from .matching import Match


@dataclass(eq=False)
class Step:
    """Code to run or, without code, the moment to make the check `cell`."""

    code: str | None
    cell: Cell | None = None
    # The exercise that the code answers.
    exercise: str = ""
    is_own: bool = False
    # An illustration, or the visible part of a check: it runs only for the names that it binds.
    optional: bool = False


def steps(notebook: Notebook, matches: list[Match], is_apart: bool) -> list[Step]:
    """`is_apart`: in the student's kernel, illustrations gave the answers only their imports."""
    last = {each.origin: each for each in matches}
    found: list[Step] = []
    answered: set[str] = set()
    for each in matches:
        cell = each.origin
        answered.update(each.answers)
        if each.is_own and each.is_code:
            is_idle = bool(cell and cell.is_check and not each.answers)
            found.append(Step(each.cell.text, cell, "".join(each.answers[:1]), True, is_idle))
        if not (cell and cell.is_code):
            continue
        if cell.is_answer:
            if cell.name not in answered:
                found.append(Step(cell.blank, cell, cell.name))
        elif not (each.is_own and each.is_code):
            found.append(Step(cell.blank, cell, optional=not cell.is_setup))
        elif cell.is_setup and cell.flags.get("locked"):
            # What the student added to a locked cell stays, but the master has the last word.
            found.append(Step(cell.blank, cell))
        if cell.is_check and last[cell] is each:
            found.append(Step(None, cell))
    found = _with_missing(notebook, found)
    for step in found:
        if is_apart and step.cell and ILLUSTRATION in step.cell.tags and not step.is_own:
            imports = [each.node for each in names.statements(step.code or "") if each.is_import]
            step.code = "\n".join(map(ast.unparse, imports))
    return _without_unused(found)


def _with_missing(notebook: Notebook, found: list[Step]) -> list[Step]:
    """A deleted cell goes back after the one that it followed."""
    at = 0
    for cell in filter(lambda cell: cell.is_code, notebook.cells):
        own = [
            position
            for position, step in enumerate(found, 1)
            if step.cell is cell or (cell.is_answer and step.exercise == cell.name)
        ]
        if own:
            at = own[-1]
        elif not cell.is_answer:
            back = [Step(cell.blank, cell, optional=not cell.is_setup)]
            back += [Step(None, cell)] * cell.is_check
            found[at:at] = back
            at += len(back)
    return found


def _without_unused(found: list[Step]) -> list[Step]:
    """An optional step runs if a name that running code reads would come from it."""
    usual = names.imported(step.code or "" for step in found if not step.optional)
    code = [(step, each) for step in found for each in names.statements(step.code or "")]
    binders: dict[str, list[tuple[int, Step]]] = {}
    for at, (step, each) in enumerate(code):
        for name in each.bound - usual if step.optional and each.is_import else each.bound:
            binders.setdefault(name, []).append((at, step))
    kept = {step for step in found if not step.optional}
    pending = set(kept)
    while pending:
        reads = [
            (at, n) for at, (step, each) in enumerate(code) if step in pending for n in each.read
        ]
        pending = set()
        for at, name in reads:
            earlier = [step for position, step in binders.get(name, []) if position < at]
            later = [step for _, step in binders.get(name, [])]
            pending.update(found if name == names.ANY else earlier[-1:] or later)
        pending -= kept
        kept |= pending
    return [step for step in found if step in kept]
