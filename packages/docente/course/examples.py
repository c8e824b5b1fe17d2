"""Model-written right and wrong answers, which show that the checks are fair.

Each entry of the file beside the master is `right` or `wrong`, and has either its own `code` or
an `edit` of the model answer (old, new, old, new, …). `cause` is part of the expected diagnosis.
"""

import random
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .folder import PACKAGED
from .lesson import Lesson
from .master import EXAMPLES


@dataclass
class Example:
    exercise: str
    label: str
    is_right: bool
    code: str
    cause: str


def load(lesson: Lesson, path: Path | None = None) -> list[Example]:
    with (path or PACKAGED / "source" / lesson.name / EXAMPLES).open("rb") as stream:
        entries = tomllib.load(stream)
    examples = []
    for exercise, variants in entries.items():
        for variant in variants if exercise in lesson.exercises else []:
            label = variant.get("right") or variant["wrong"]
            code, edit = (
                variant.get("code", lesson.model_answers[exercise]),
                variant.get("edit", []),
            )
            for old, new in zip(edit[::2], edit[1::2], strict=True):
                if old not in code:
                    raise ValueError(f"{exercise}, {label}: the model answer has no {old!r}")
                code = code.replace(old, new)
            examples.append(
                Example(exercise, label, "right" in variant, code, variant.get("cause", ""))
            )
    return examples


def made_up_answers(lesson: Lesson, seed: int) -> Iterator[dict[str, str]]:
    """An endless class, each member with a different mix of right, wrong and missing answers."""
    rng, examples = random.Random(seed), load(lesson)
    while True:
        skill, answers = rng.uniform(0.4, 1), {}
        for name, model in lesson.model_answers.items():
            is_right = rng.random() < skill
            choices = [e.code for e in examples if e.exercise == name and e.is_right == is_right]
            if not lesson.exercises[name].is_code:
                answers[name] = model.partition("\n\n")[0]
            elif is_right or rng.random() < 0.8:
                # Few mistakes are common, so the first in each list come up most.
                answers[name] = rng.choices(choices, [0.7**i for i in range(len(choices))])[0]
        yield answers
