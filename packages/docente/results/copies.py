"""Answers that resemble the published solution, or each other, more than chance would have it.

For the instructor's eyes only: nothing here touches a mark.
"""

import builtins
import keyword
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations

from ..course.lesson import Exercise
from .register import Standing

Tokens = tuple[str, ...]
REMARK = re.compile(r'"""(?s:.*?)"""|#.*')
CODE_TOKEN = re.compile(r"\.?\w+|\S")
FIXED_NAMES = {*keyword.kwlist, *dir(builtins)}


@dataclass(frozen=True)
class Measure:
    # Answers are compared by their runs of this many tokens.
    run: int
    # With fewer runs than this, independent answers often coincide.
    least: int
    # The share of the longer answer's runs that two must have in common.
    share: float


CODE, WRONG_CODE, PROSE = Measure(6, 150, 0.85), Measure(6, 30, 1), Measure(4, 25, 0.4)
# What more than this many versions share is the usual way to do it.
MOST_SHARING = 12


@dataclass
class Copy:
    first: Standing
    # None for the published solution.
    second: Standing | None
    exercises: list[Exercise] = field(default_factory=list)


def find(standings: list[Standing]) -> list[Copy]:
    """The strongest evidence first. A group's work counts once."""
    works = list({each.owner: each for each in standings if each.is_graded}.values())
    found: dict[tuple[str, str], Copy] = {}
    for exercise in works[0].lesson.exercises.values() if works else []:
        for one, other in _matches(exercise, works):
            if other and other.owner < one.owner:
                one, other = other, one
            key = one.owner, other.owner if other else ""
            found.setdefault(key, Copy(one, other)).exercises.append(exercise)
    return sorted(found.values(), key=lambda copy: [-_weight(copy), copy.first.owner])


def _weight(copy: Copy) -> int:
    return sum(1 if exercise.is_code else 3 for exercise in copy.exercises)


def _matches(
    exercise: Exercise, works: list[Standing]
) -> Iterator[tuple[Standing, Standing | None]]:
    split, measure = (cache(_code), CODE) if exercise.is_code else (_words, PROSE)
    versions: dict[Tokens, list[Standing]] = {}
    for each in works:
        if each.result and (answer := each.result.answers.get(exercise.name)):
            versions.setdefault(split(answer), []).append(each)
    given = _runs(split(f"{exercise.cell.blank}\n{exercise.statement}"), measure)
    runs = {tokens: _runs(tokens, measure) - given for tokens in versions}
    model = _runs(split(exercise.cell.without_scheme), measure) - given
    for tokens in [t for t in versions if _alike(runs[t], model, measure)]:
        yield from ((each, None) for each in versions.pop(tokens))
    most = max(5, len(works) // 10) if exercise.is_code else len(works)
    rare = {tokens: runs[tokens] for tokens, authors in versions.items() if len(authors) <= most}
    for tokens, own in rare.items():
        first, *others = versions[tokens]
        if _alike(own, own, WRONG_CODE if _is_unusually_wrong(first, exercise) else measure):
            yield from ((first, other) for other in others)
    for one, other in _candidates(rare):
        if _alike(rare[one], rare[other], measure):
            yield versions[one][0], versions[other][0]


def _candidates(runs: dict[Tokens, set[int]]) -> list[tuple[Tokens, Tokens]]:
    """Only versions with some rare runs in common are compared, so the time stays linear."""
    versions, holders = list(runs), dict[int, list[int]]()
    for at, own in enumerate(runs.values()):
        for run in own:
            holders.setdefault(run, []).append(at)
    rare = (each for each in holders.values() if len(each) <= MOST_SHARING)
    shared = Counter(pair for each in rare for pair in combinations(each, 2))
    return [(versions[a], versions[b]) for (a, b), count in sorted(shared.items()) if count >= 10]


def _alike(one: set[int], other: set[int], measure: Measure) -> bool:
    return len(one & other) >= max(measure.least, measure.share * max(len(one), len(other)))


def _is_unusually_wrong(standing: Standing, exercise: Exercise) -> bool:
    result = standing.result
    failures = [f for check in exercise.checks if result and (f := result.failure(check.name))]
    return bool(failures) and not any(failure.causa for failure in failures)


def _runs(tokens: Tokens, measure: Measure) -> set[int]:
    return set(map(hash, zip(*(tokens[at:] for at in range(measure.run)), strict=False)))


def _code(text: str) -> Tokens:
    """Without comments, and with every name of the author's choosing made the same."""
    tokens = CODE_TOKEN.findall(REMARK.sub("", text))
    return tuple(
        "_" if each.isidentifier() and each not in FIXED_NAMES else each for each in tokens
    )


def _words(text: str) -> Tokens:
    """Formulas are left out: there is often only one way to write them."""
    return tuple(re.findall(r"[^\W\d]+", re.sub(r"\$+[^$]*\$+", " ", text).casefold()))
