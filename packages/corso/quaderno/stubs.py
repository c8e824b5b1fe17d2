"""Says whose `raise NotImplementedError` was reached."""

import inspect
import traceback
from typing import Any

from ..controlli.failure import LEFT_OVER, TO_DO, ControlloFallito, rests_on


def owner(error: BaseException | None, exercises: dict[str, Any]) -> tuple[str, bool]:
    """The exercise, and whether anything has been written in that function."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)] if error else []
    code = frames[-1].f_code if frames else None
    for name, exercise in exercises.items():
        if code and code.co_qualname.partition(".")[0] in exercise["names"]:
            given = set(exercise["blank"].split())
            return name, not given.issuperset(inspect.getsource(code).split())
    return "", False


def explained(failure: ControlloFallito, name: str, exercises: dict[str, Any]) -> ControlloFallito:
    found, is_begun = owner(failure.__context__, exercises)
    if failure.esito != TO_DO or not found:
        return failure
    if found != name:
        return ControlloFallito(rests_on(exercises[found]["title"]))
    return ControlloFallito(LEFT_OVER) if is_begun else failure
