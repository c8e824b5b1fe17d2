"""Decides where each check runs, from its text and from how it treats the model answers."""

import ast
import builtins
import re
from pathlib import Path

from ... import UserError
from ...course import names
from ...course.lesson import Cell, Lesson, Notebook
from ...course.settings import Limits
from ..result import Outcome
from ..submission.repair import with_answers
from . import judge, recorded
from .verdicts import USES_REFERENCES, Examination, Plan

# Libraries that only compute. Any other may look into the process, or act on it.
OF_VALUES = re.compile(
    r"(numpy|pandas|scipy|sklearn|statsmodels|matplotlib|corso|regressione|c?math|statistics"
    r"|fractions|decimal|numbers|random|itertools|functools|operator|collections|copy|typing"
    r"|re|string|datetime|json|csv|hashlib|pytest|nose|unittest)(?!\.mock)(\..*)?"
)
# These look at an object itself, set state that the student's code shares, or run its text.
OF_THE_PROCESS = re.compile(
    r"id|dir|vars|globals|locals|callable|eval|exec|compile|input|get_ipython|In|Out|__\w+__"
    r"|seed|set_state|seterr|errstate|set_option|set_printoptions|mock|setattr|query"
    r"|(may_)?shares?_memory|base|flags|warns|assert(Is|IsNot|Warns|Logs)|read_pickle"
)
# The judge is not confined, so it imports no module of the lesson that could run a student's text.
RUNS_TEXT = re.compile(rb"\b(eval|exec|pickle|subprocess|system|sympy|inspect)\b")


def calibrate(lesson: Lesson, notebook: Notebook, limits: Limits, course: Path | None) -> Plan:
    """Tries the model answers. The judge keeps every check that it passes without being misled."""
    work = with_answers(notebook, notebook.model_answers)
    trial, checks = Examination(lesson, work, limits, course), notebook.checks
    full = {name: check.full for name, check in checks.items()}
    # The student's process may never read the references.
    free = {name for name in checks if not USES_REFERENCES.search(full[name])}
    plan = Plan({name for name in free if _needs_the_objects(checks[name], notebook, lesson)})
    outcomes = trial.in_judge(full, plan, frozenset(free)) if checks else {}
    plan.beside = plan.barred | {
        name for name in free - plan.barred if outcomes[name].failure or outcomes[name].is_blurred
    }
    outcomes |= {k: v for k, v in trial.beside(full, plan.beside).items() if k in plan.beside}
    for name, check in checks.items():
        outcome = outcomes[name]
        if outcome.failure:
            raise UserError(_refusal(lesson, name, outcome, trial, name in free))
        # nbgrader takes a NumPy scalar for full marks, so it gives the points only if it is them.
        least = (check.points or 0) if outcome.is_numpy else 0
        if outcome.value is not None and least <= outcome.value <= (check.points or 0):
            plan.scored.add(name)
    plan.visible = recorded.visible_parts(trial)
    return plan


def _refusal(lesson: Lesson, name: str, outcome: Outcome, trial: Examination, is_free: bool) -> str:
    found = trial.findings
    lines = [f"In {lesson.name} la soluzione del docente non supera il controllo «{name}»."]
    lines += [outcome.line and f"Riga: {outcome.line}", outcome.error]
    for exercise, error in found.raw_errors.items():
        lines.append(f"La cella «{exercise or 'data'}» si ferma con {error}")
    lines += [
        f"Alla correzione non si può eseguire la riga {line}." for line in found.skipped_lines
    ]
    if outcome.doubt or found.skipped_lines:
        lines.append(
            "Alla correzione non ci sono rete, altri processi né file fuori dalla cartella della "
            "lezione, e valgono i limiti c.Correzione di nbgrader_config.py."
        )
    if outcome.is_blurred and not is_free:
        lines.append("Un controllo che importa «regressione» vede solo valori, non gli oggetti.")
    return "\n".join(filter(None, lines))


def _needs_the_objects(check: Cell, notebook: Notebook, lesson: Lesson) -> bool:
    """Whether the check's text alone shows that the judge cannot give a kernel's verdict."""
    definitions = judge.definitions(notebook)
    used = names.needed_by(names.read(check.full), definitions.values())
    texts = [check.full, *(text for name, text in definitions.items() if name in used)]
    nodes = [n for text in texts for each in names.statements(text) for n in ast.walk(each.node)]
    sources = {
        name: path.read_bytes() for name, path in lesson.files.items() if name.endswith(".py")
    }
    is_safe = not any(map(RUNS_TEXT.search, sources.values()))
    local = {name.partition("/")[0].removesuffix(".py") for name in sources if is_safe}
    modules = set(definitions) - {n for n, text in definitions.items() if text.startswith("def ")}
    modules |= names.imported([check.full])
    shared = {name for cell in notebook.cells if not cell.is_check for name in _functions(cell)}
    rebound = names.bound(check.full) - names.imported([check.full])
    return bool(rebound & (shared | set(dir(builtins)))) or any(
        _is_of_the_process(node, modules, local) for node in nodes
    )


def _functions(cell: Cell) -> set[str]:
    kinds = ast.FunctionDef | ast.ClassDef
    found = names.statements(cell.solved) if cell.is_setup or cell.is_answer else ()
    return {
        n for each in found if each.is_import or isinstance(each.node, kinds) for n in each.bound
    }


def _is_of_the_process(node: ast.AST, modules: set[str], local: set[str]) -> bool:
    def is_foreign(module: str) -> bool:
        return not OF_VALUES.fullmatch(module) and module.partition(".")[0] not in local

    match node:
        case ast.Import(names=aliases):
            return any(is_foreign(alias.name) for alias in aliases)
        case ast.ImportFrom(module=module, names=aliases):
            return is_foreign(module or "") or any(
                OF_THE_PROCESS.fullmatch(a.name) for a in aliases
            )
        case ast.Attribute(ctx=ast.Store() | ast.Del()):
            return ast.unparse(node).partition(".")[0] in modules
        case ast.Name(id=name, ctx=ast.Load()) | ast.Attribute(attr=name):
            return bool(OF_THE_PROCESS.fullmatch(name))
        case ast.Compare(ops=[ast.Is() | ast.IsNot()], comparators=[other]):
            is_builtin = isinstance(other, ast.Name) and hasattr(builtins, other.id)
            return not (isinstance(other, ast.Constant) or is_builtin)
    return isinstance(node, ast.Global) or (
        isinstance(node, ast.Name) and type(node.ctx) is ast.Del
    )
