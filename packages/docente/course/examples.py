"""The right and wrong answers beside a master: each is a test of its checks, and a known mistake.

An entry has `giusta = true` or a `causa`, and its own `codice` or a `modifica` of the model answer
(old, new, old, new, …).
"""

import random
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .. import UserError
from .lesson import Json, Lesson
from .master import EXAMPLES

FIELDS = {"giusta": bool, "causa": str, "codice": str, "modifica": list}


@dataclass(frozen=True)
class Example:
    exercise: str
    place: str
    is_right: bool
    # Empty if the lesson no longer has the text that the entry edits.
    code: str
    cause: str


def read(path: Path) -> dict[str, list[Json]]:
    """By exercise. Format 1 kept other entries in this file, which no course ever used."""
    try:
        tables = tomllib.loads(path.read_text("utf-8-sig")) if path.is_file() else {}
    except ValueError as error:
        raise UserError(f"{path} non è un file TOML leggibile: {error}") from error
    return {
        name: [e for e in entries if not {"right", "wrong"} & set(e)]
        for name, found in tables.items()
        if (entries := found if isinstance(found, list) else [found])
    }


def of(lesson: Lesson, exercise: str) -> list[Example]:
    entries = enumerate(lesson.examples.get(exercise, []), 1)
    return [_example(lesson, exercise, number, entry) for number, entry in entries]


def _example(lesson: Lesson, exercise: str, number: int, entry: Json) -> Example:
    about = f" («{entry['causa']}»)" if entry.get("causa") else ""
    place = f"la risposta {number} a «{exercise}»{about} di {EXAMPLES}"
    code, edit = entry.get("codice", lesson.model_answers[exercise]), entry.get("modifica", [])
    faults = {
        f"può avere solo le voci {', '.join(FIELDS)}": not all(
            isinstance(value, FIELDS.get(key, ())) for key, value in entry.items()
        ),
        "deve avere «giusta = true» oppure una «causa»": bool(entry.get("giusta"))
        == ("causa" in entry),
        "deve avere un «codice» o una «modifica»": not (edit or "codice" in entry),
        "deve dire con che cosa sostituire ogni testo": isinstance(edit, list) and len(edit) % 2,
    }
    for fault in filter(faults.get, faults):
        raise UserError(f"In {lesson.name} {place} {fault}.")
    for old, new in zip(map(str, edit[::2]), map(str, edit[1::2]), strict=True):
        code = code.replace(old, new) if old in code else ""
    return Example(exercise, place, "causa" not in entry, code, entry.get("causa", ""))


def made_up_answers(lesson: Lesson, seed: int) -> Iterator[dict[str, str]]:
    """An endless class, each member with a different mix of right, wrong and missing answers."""
    rng, examples = random.Random(seed), {name: of(lesson, name) for name in lesson.exercises}
    while True:
        skill, answers = rng.uniform(0.4, 1), {}
        for name, model in lesson.model_answers.items():
            is_right = rng.random() < skill
            choices = [
                each.code for each in examples[name] if each.code and each.is_right == is_right
            ]
            if not lesson.exercises[name].is_code:
                answers[name] = model.partition("\n\n")[0]
            elif is_right or rng.random() < 0.8:
                # Few mistakes are common, so the first in each list come up most.
                answers[name] = rng.choices(choices, [0.7**i for i in range(len(choices))])[0]
        yield answers
