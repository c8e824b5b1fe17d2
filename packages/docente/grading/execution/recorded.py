"""Makes a check's visible part stand alone, with values in place of its hidden reference."""

import math
from typing import Any

import numpy as np

from corso.controlli import Prove

from ...course import names
from ...course.lesson import RECORDED
from . import judge
from .sitting import Sitting
from .verdicts import Examination


def visible_parts(model: Examination) -> dict[str, str]:
    """By check. The values are the model answers', which have just agreed with the references."""
    sources = {name: check.solved for name, check in model.checks.items()}
    if not any("Prove(" in text for text in sources.values()):
        return sources
    sitting = Sitting(model.work, model.room, model.findings, {})
    with judge.desk(model.lesson), sitting.seated():
        for step in model.work.steps:
            if step.code is not None:
                sitting.run_cell(step)
            elif step.cell and "Prove(" in step.cell.solved:
                sitting.run_check(step.cell, step.cell.solved)
                sources[step.cell.name] += RECORDED + "\n".join(
                    f"{name}.expect({_literal(cases.values())})"
                    for statement in names.statements(step.cell.solved)
                    for name in sorted(statement.bound)
                    if type(cases := sitting.namespace.get(name)) is Prove
                )
    return sources


def _literal(value: Any) -> str:
    if hasattr(value, "to_numpy") or isinstance(value, np.ndarray | np.generic):
        value = np.asarray(value).tolist()
    match value:
        case float() if not math.isfinite(value):
            return f"float('{value}')"
        case float():
            # The last digits differ from one machine to the next.
            return repr(float(f"{value:.12g}"))
        case list() | tuple():
            return f"[{', '.join(map(_literal, value))}]"
        case set() | frozenset():
            return f"set([{', '.join(sorted(map(_key, value)))}])"
        case dict():
            return f"{{{', '.join(f'{_key(k)}: {_literal(v)}' for k, v in value.items())}}}"
    return repr(value)


def _key(value: Any) -> str:
    return f"tuple({_literal(value)})" if isinstance(value, tuple) else _literal(value)
