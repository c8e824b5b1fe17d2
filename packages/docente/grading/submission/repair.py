"""Turns a submission into the work to grade: for each notebook, its answers and its steps."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from ... import UserError
from ...course import names
from ...course.lesson import Exercise, Lesson, Notebook, grade_id
from ...io.italian import quoted
from . import machinery, reading, written
from .matching import Match, match
from .reading import Submitted, Upload
from .steps import Step, steps


@dataclass
class Work:
    notebook: Notebook
    steps: list[Step] = field(default_factory=list)
    answers: dict[str, list[Submitted]] = field(default_factory=dict)
    # The student's other cells, by the exercise that they follow; then the prose among them.
    spare: dict[str, list[Submitted]] = field(default_factory=dict)
    notes: list[Submitted] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    python: tuple[int, ...] = ()
    is_missing: bool = False
    # Of the personal data, once it is known whose they are.
    seed: int | None = None

    @property
    def texts(self) -> dict[str, str]:
        return {
            name: "\n\n".join(dict.fromkeys(cell.text for cell in cells))
            for name, cells in self.answers.items()
        }

    def rests_on(self, exercise: Exercise) -> list[Exercise]:
        """The other exercises whose functions this answer uses."""
        texts = self.texts
        needed = names.needed_by(names.read(texts[exercise.name]), texts.values())
        others = [each for each in self.notebook.exercises.values() if each is not exercise]
        return [each for each in others if each.names & needed]


def choose(lesson: Lesson, upload: Upload) -> list[Work]:
    """A file is a copy of the lesson's notebook that it resembles most."""
    copies: dict[Notebook, dict[str, Work]] = {notebook: {} for notebook in lesson.notebooks}
    for name, cells in upload.notebooks.items():
        fit = {
            each: (reading.likeness(each, cells), PurePosixPath(name).stem == each.name)
            for each in lesson.notebooks
        }
        closest = max(fit, key=fit.__getitem__)
        # A notebook with nothing to grade can only be known by its name.
        if fit[closest][0] or (fit[closest][1] and not closest.exercises):
            copies[closest][name] = repair(closest, cells)
    if not any(copies.values()):
        others = [f"«{n}» non è il notebook della lezione {lesson.name}." for n in upload.notebooks]
        raise UserError(" ".join([*others, *upload.problems.values()][:4]) or "L'archivio è vuoto.")
    works = [_best(notebook, found, upload) for notebook, found in copies.items()]
    broken = [why for name, why in upload.problems.items() if ".ipynb" in name.lower()]
    if broken and not any(work.doubts for work in works):
        works[0].doubts.append(f"Nella consegna c'è anche un notebook illeggibile. {broken[0]}")
    return works


def _best(notebook: Notebook, works: dict[str, Work], upload: Upload) -> Work:
    """Among several copies, the one with the most answers, then with the longest."""
    if not works:
        return Work(notebook, is_missing=True)
    texts = {name: work.texts for name, work in works.items()}
    expected = f"{notebook.name}.ipynb"
    best = max(
        works, key=lambda n: (len(texts[n]), sum(map(len, texts[n].values())), n == expected, n)
    )
    work = works[best]
    work.files, work.python = upload.beside(best), upload.python_of(best)
    if rivals := [name for name in works if not texts[name].items() <= texts[best].items()]:
        work.doubts.append(
            f"Più notebook hanno risposte diverse: è stato corretto «{best}», il più completo, "
            f"e non {quoted(rivals)}."
        )
    elif len(works) > 1:
        work.repairs.append(f"Tra più notebook è stato corretto «{best}», il più completo.")
    elif best != expected:
        work.repairs.append(f"Il notebook è stato trovato con il nome «{best}».")
    return work


def with_answers(notebook: Notebook, answers: dict[str, str]) -> Work:
    return repair(notebook, reading.from_cells(notebook.with_answers(answers)))


def repair(notebook: Notebook, cells: list[Submitted]) -> Work:
    matches = match(notebook, machinery.removed(notebook, cells))
    is_apart = any(machinery.APART.match(cell.text) for cell in cells)
    work = Work(notebook, steps(notebook, matches, is_apart), repairs=_repairs(notebook, matches))
    current = ""
    for each in matches:
        if each.origin and each.origin.name in notebook.exercises:
            current = each.origin.name
        for name in each.answers:
            work.answers.setdefault(name, []).append(each.cell)
        if each.is_own and not each.answers:
            work.spare.setdefault(current, []).append(each.cell)
    by_hand, work.notes = written.collect(notebook, matches)
    for name, found in by_hand.items():
        work.answers[name] = found + [c for c in work.answers.get(name, []) if c not in found]
    if absent := _never_had(work, matches):
        work.doubts.append(
            f"Nel notebook non c'è traccia di {quoted(absent)}: "
            "forse è di un'edizione precedente della lezione."
        )
    return work


def _never_had(work: Work, matches: list[Match]) -> list[str]:
    """Exercises gone with all their checks, from a notebook that has kept those of the others."""
    seen, exercises = {each.origin for each in matches}, work.notebook.exercises
    absent = [
        name
        for name, each in exercises.items()
        if each.checks and name not in work.answers and seen.isdisjoint([each.cell, *each.checks])
    ]
    kept = sum(not seen.isdisjoint(each.checks) for each in exercises.values())
    return absent if kept > len(absent) else []


def _repairs(notebook: Notebook, matches: list[Match]) -> list[str]:
    seen = Counter(each.origin for each in matches)
    expected = [cell for cell in notebook.cells if cell.name]
    placed = [(each.origin, each) for each in matches if each.origin and each.origin.name]
    kinds = {
        "Celle duplicate": [cell.name for cell in expected if seen[cell] > 1],
        "Celle mancanti o senza il loro ID": [cell.name for cell in expected if not seen[cell]]
        + [cell.name for cell, each in placed if grade_id(cell.released) not in each.cell.hints],
        "Celle riportate al loro tipo": [
            cell.name for cell, each in placed if each.is_code != (each.cell.kind == "code")
        ],
        "Risposte lette in un'altra cella": [
            name
            for each in matches
            for name in each.answers
            if not (each.origin and each.origin.name == name)
        ],
    }
    return [
        f"{what}: {', '.join(list(dict.fromkeys(found))[:4])}{' e altre' * (len(set(found)) > 4)}."
        for what, found in kinds.items()
        if found
    ]
