"""Reasons to distrust a verdict that can be read from the student's code."""

import ast
import re
import sys
from importlib.util import find_spec

from ...course import names
from ...course.names import Statement
from ..submission.repair import Work
from .session import Room
from .sitting import Findings

DATA_FILE = re.compile(r".{1,100}\.(csv|tsv|txt|json|npy|npz|xlsx?|pkl|dat|ini|toml|ya?ml)")


def shares_globals(work: Work, check: str) -> bool:
    """Whether the answer reads a global that a check sets, which only one kernel would show."""
    texts = [each.full for each in work.notebook.checks.values()]
    set_by_checks = {name for text in texts for name in names.bound(text)} - names.imported(texts)
    code = work.notebook.checks[check].full
    answer = _definitions(work, names.read(code) - names.bound(code))
    return any(each.read & set_by_checks for each in answer)


def of_check(work: Work, check: str, findings: Findings, room: Room) -> str:
    """Why a check that failed here might pass on the student's machine, or nothing."""
    code = work.notebook.checks[check].full
    wanted = names.read(code) - names.imported([code])
    needed = names.needed_by(wanted, (step.code for step in work.steps if step.code))
    for why, lost in findings.lost_names.items():
        if lost & {*needed, names.ANY}:
            return why
    # The answer may have done without a package or a file in silence.
    given = "\n".join(cell.full for cell in work.notebook.cells)
    for each in _definitions(work, wanted):
        for node in [] if each.is_import else ast.walk(each.node):
            if name := _absent(node, room, given):
                return f"il codice usa «{name}», che qui non c'è"
    return ""


def _definitions(work: Work, wanted: set[str]) -> list[Statement]:
    """The student's statements that these names rest on."""
    own = [step.code for step in work.steps if step.code and step.is_own]
    needed = names.needed_by(wanted, own)
    return [each for code in own for each in names.statements(code) if each.bound & needed]


def _absent(node: ast.AST, room: Room, given: str) -> str:
    match node:
        case ast.Import(names=[ast.alias(name=name), *_]) | ast.ImportFrom(module=str(name)):
            top = name.partition(".")[0]
            return "" if top in sys.modules or find_spec(top) or f"{top}.py" in room.files else name
        case ast.Constant(value=str(name)) if DATA_FILE.fullmatch(name):
            return "" if name.removeprefix("./") in room.files or name in given else name
    return ""
