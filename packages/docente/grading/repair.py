"""Turns a submission into the work to grade: the answers, and the code to run, in order."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from .. import UserError
from ..lesson import Lesson, grade_id
from . import reading
from .matching import Match, Role, match
from .names import names
from .reading import Submitted


@dataclass
class Step:
    """Code to run or, without code, the moment to check `exercise`."""

    code: str | None
    exercise: str = ""
    optional: bool = False


@dataclass
class Work:
    steps: list[Step]
    answers: dict[str, list[Submitted]]
    # The student's other cells, by the exercise that they follow.
    spare: dict[str, list[Submitted]]
    repairs: list[str]
    doubts: list[str] = field(default_factory=list)

    @property
    def texts(self) -> dict[str, str]:
        return {
            name: "\n\n".join(dict.fromkeys(cell.text for cell in cells))
            for name, cells in self.answers.items()
        }


def choose(lesson: Lesson, place: Path, largest_mb: float) -> Work:
    """Among several notebooks, the one with the most answers, then with the longest."""
    found, problems = reading.notebooks(place, largest_mb)
    works = {
        n: repair(lesson, cells) for n, cells in found.items() if reading.likeness(lesson, cells)
    }
    if not works:
        strangers = [f"«{name}» non è il notebook della lezione {lesson.name}." for name in found]
        raise UserError(" ".join([*strangers, *problems.values()][:4]) or "L'archivio è vuoto.")
    texts = {name: work.texts for name, work in works.items()}
    expected = f"{lesson.name}.ipynb"
    best = max(
        works, key=lambda n: (len(texts[n]), sum(map(len, texts[n].values())), n == expected, n)
    )
    work = works[best]
    if rivals := [name for name in works if not texts[name].items() <= texts[best].items()]:
        work.doubts.append(
            f"Più notebook hanno risposte diverse: è stato corretto «{best}», che ne ha di più "
            f"(o di più lunghe), e non «{'», «'.join(rivals)}»."
        )
    elif broken := [why for name, why in problems.items() if ".ipynb" in name.lower()]:
        work.doubts.append(f"È stato corretto «{best}», ma c'era un altro notebook. {broken[0]}")
    elif len(works) > 1:
        work.repairs.append(f"Tra più notebook è stato corretto «{best}», il più completo.")
    elif best != expected and place.is_dir():
        work.repairs.append(f"Il notebook è stato trovato con il nome «{best}».")
    return work


def repair(lesson: Lesson, cells: list[Submitted]) -> Work:
    matches = list(match(lesson, cells))
    answers: dict[str, list[Submitted]] = {}
    spare: dict[str, list[Submitted]] = {}
    current = ""
    for each in matches:
        current = each.origin if each.origin in lesson.exercises else current
        for name in each.answers:
            answers.setdefault(name, []).append(each.cell)
        if each.role is Role.SPARE:
            spare.setdefault(current, []).append(each.cell)
    # A written answer whose cell is gone may be any of the student's own notes.
    notes = [each.cell for each in matches if each.role is Role.SPARE and not each.is_code]
    present = {each.origin for each in matches}
    for name, exercise in lesson.exercises.items():
        if notes and not exercise.is_code and name not in present:
            answers.setdefault(name, notes)
    return Work(_steps(lesson, matches, set(answers)), answers, spare, _repairs(lesson, matches))


def _steps(lesson: Lesson, matches: list[Match], answered: set[str]) -> list[Step]:
    """The student's order, with missing set-up restored and each exercise checked once."""
    owner = {check.name: name for name, each in lesson.exercises.items() for check in each.checks}
    last_check = {owner[each.origin]: each for each in matches if each.origin in owner}
    texts = [each.cell.text for each in matches if each.is_code]
    steps = [Step(code) for code in lesson.setup if code not in texts]
    for each in matches:
        text = each.cell.text
        if each.is_code and each.role is not Role.GIVEN:
            steps.append(Step(text, each.answers[0] if each.answers else ""))
        elif each.is_code and each.origin not in answered:
            stub_of = each.origin if each.origin in lesson.exercises else ""
            steps.append(Step(text, stub_of, optional=not stub_of and text not in lesson.setup))
        if each.origin in owner and last_check[owner[each.origin]] is each:
            steps.append(Step(None, owner[each.origin]))
    for name, exercise in lesson.exercises.items():
        if exercise.checks and name not in last_check:
            ends = [i + 1 for i, step in enumerate(steps) if step.exercise == name]
            steps.insert(max(ends, default=len(steps)), Step(None, name))
    return _without_unused(steps)


def _without_unused(steps: list[Step]) -> list[Step]:
    """An illustration or a visible check runs only if the student's code needs a name from it."""
    own = {name for step in steps if not step.optional for name in names(step.code or "")[0]}
    needed = {name for step in steps if step.exercise for name in names(step.code or "")[1]} - own
    kept = []
    for step in reversed(steps):
        bound, read = names(step.code or "")
        if not step.optional or bound & needed:
            needed |= read - bound - own
            kept.append(step)
    return kept[::-1]


def _repairs(lesson: Lesson, matches: list[Match]) -> list[str]:
    seen = Counter(each.origin for each in matches)
    expected = list(filter(None, map(grade_id, lesson.released)))
    placed = [each for each in matches if each.origin]
    kinds = {
        "Celle duplicate": [name for name in expected if seen[name] > 1],
        "Celle mancanti o senza il loro ID": [name for name in expected if not seen[name]]
        + [each.origin for each in placed if each.origin not in each.cell.hints],
        "Celle riportate al loro tipo": [
            each.origin for each in placed if each.is_code != (each.cell.kind == "code")
        ],
        "Risposte lette in un'altra cella": [
            name for each in matches for name in each.answers if name != each.origin
        ],
    }
    return [
        f"{what}: {', '.join(list(dict.fromkeys(found))[:4])}{' e altre' * (len(set(found)) > 4)}."
        for what, found in kinds.items()
        if found
    ]
