"""`docente verifica`: the mark and the advice for one notebook, with no gradebook."""

import textwrap
from pathlib import Path

from . import UserError
from .course import CONFIG, PACKAGED, Course
from .grading import reading
from .grading.pool import Pool
from .terminal import number


def check(notebook: Path) -> None:
    if not notebook.is_file():
        raise UserError(f"Non trovo il file {notebook}.")
    in_a_course = Path(CONFIG).is_file() and Path("source").is_dir()
    course = Course.open(Path.cwd() if in_a_course else PACKAGED)
    found, problems = reading.notebooks(notebook, course.limits.consegna_mb)
    if not found:
        raise UserError(" ".join(problems.values()))
    cells = [cell for each in found.values() for cell in each]
    lessons = map(course.lesson, course.lesson_names())
    lesson = max(lessons, key=lambda each: reading.likeness(each, cells))
    if not reading.likeness(lesson, cells):
        raise UserError(f"{notebook} non è il notebook di una lezione del corso.")
    with Pool([(lesson, notebook.resolve())], course.limits, course.root) as pool:
        ((_, result, _),) = pool
    print(lesson.title, *result.notes, sep="\n")
    total = 0.0
    for name, exercise in lesson.exercises.items():
        if not exercise.checks:
            print(f"\n{exercise.title}: confronta la tua risposta con la traccia nelle soluzioni.")
            continue
        earned = sum(each.points for each in exercise.checks if result.passed(each.name))
        total += earned
        print(f"\n{exercise.title}: {number(earned)}/{number(sum(exercise.graded_cells.values()))}")
        failures = [str(f) for each in exercise.checks if (f := result.failure(each.name))]
        for advice in dict.fromkeys(filter(None, [result.cell_errors.get(name), *failures])):
            print("  - " + textwrap.indent(advice, "    ").lstrip())
    automatic, by_hand = lesson.automatic_points, lesson.points - lesson.automatic_points
    print(f"\nPunti automatici: {number(total)}/{number(automatic)}.", end=" ")
    print(f"Le risposte scritte valgono gli altri {number(by_hand)}.")
