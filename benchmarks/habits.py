"""Puts students' habits through a real kernel and through the engine, and compares the verdicts.

usage: python benchmarks/habits.py [FILE.toml ...] [--only TEXT]

Each table of habit_sets/*.toml is one model-written habit, applied to one exercise of an otherwise
right notebook. In its texts {answer} is the exercise's answer, {name} the first function or
class that it defines, and {wrong} a wrong answer.

  lesson, exercise   where to apply it; by default, a seeded choice
  answer             the answer cell's text; by default "{answer}"
  top, before, after, end   cells to add; a string is code, {kind = "raw", text = "…"} any kind,
                     and {copy = true, text = "…"} a duplicate of the answer cell
  replace            [old, new] pairs, applied to the given cells
  files              handed in beside the notebook, by name
  home               on the author's machine only: data, or a module that stands for a package
  is_wrong           the answer is wrong, so the kernel must fail a check too
  may_hold           the engine cannot know, so holding the mark is right

The kernel runs every cell, hidden tests included, and types "1" at any input().
"""

import argparse
import random
import re
import tempfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from subprocess import DEVNULL

import nbformat
from nbclient import NotebookClient

from docente.course import examples
from docente.course.folder import PACKAGED, Course
from docente.course.lesson import Lesson, grade_id, notebook_text
from docente.grading.pool import Pool
from docente.io import files

FOLDER = Path(__file__).with_name("habit_sets")
USUAL_LESSONS = ("00", "01", "02", "03", "04", "06")
SAME, HELD, KINDER = "same verdicts", "held", "more points than the kernel"
LOST, FREE, NOISE, NOT_HONEST = (
    "POINTS LOST UNFLAGGED",
    "WRONG WORK PASSES",
    "HELD WITHOUT NEED",
    "FAILS IN THE KERNEL",
)
FAULTS = (LOST, FREE, NOISE, NOT_HONEST)


@dataclass
class Case:
    label: str
    habit: dict
    lesson: Lesson
    cells: list
    files: dict
    home: dict


def load(paths=None):
    found = {}
    for path in paths or sorted(FOLDER.glob("*.toml")):
        found |= tomllib.loads(path.read_text())
    return found


def case(course, label, habit):
    rng = random.Random(label)
    (lesson,) = course.lessons(habit.get("lesson") or rng.choice(USUAL_LESSONS))
    name = habit.get("exercise") or rng.choice([n for n, e in lesson.exercises.items() if e.checks])
    answer = lesson.model_answers[name]
    wrong = next(e.code for e in examples.of(lesson, name) if not e.is_right)
    defined = re.search(r"^(?:def|class) (\w+)", answer, re.M)[1]

    def filled(text):
        return text.replace("{answer}", answer).replace("{wrong}", wrong).replace("{name}", defined)

    cells = lesson.notebooks[0].with_answers(
        lesson.model_answers | {name: filled(habit.get("answer", "{answer}"))}
    )
    at = [grade_id(cell) for cell in cells].index(name)
    for old, new in habit.get("replace", []):
        assert any(old in cell["source"] for cell in cells), (label, old)
        cells = [cell | {"source": cell["source"].replace(old, filled(new))} for cell in cells]

    def added(where):
        for position, each in enumerate(habit.get(where, [])):
            each = {"text": each} if isinstance(each, str) else each
            cell = {"cell_type": each.get("kind", "code"), "id": f"{where}-{position}"}
            cell["metadata"] = cells[at]["metadata"] if each.get("copy") else {}
            if cell["cell_type"] == "code":
                cell |= {"outputs": [], "execution_count": None}
            yield cell | {"source": filled(each["text"])}

    cells = [
        *added("top"),
        *cells[:at],
        *added("before"),
        cells[at],
        *added("after"),
        *cells[at + 1 :],
        *added("end"),
    ]
    beside, home = (
        {file: filled(text).encode() for file, text in habit.get(key, {}).items()}
        for key in ("files", "home")
    )
    return Case(label, habit, lesson, cells, beside, home)


def passed_in_a_kernel(case):
    checks = case.lesson.checks
    keyboard = {
        "cell_type": "code",
        "id": "tastiera",
        "metadata": {},
        "outputs": [],
        "execution_count": None,
    }
    cells = [keyboard | {"source": "input = lambda *_: '1'"}] + [
        cell | {"source": checks[grade_id(cell)].full} if grade_id(cell) in checks else cell
        for cell in case.cells
    ]
    notebook = nbformat.v4.reads(notebook_text(cells, case.lesson.notebooks[0].metadata))
    with tempfile.TemporaryDirectory() as folder:
        files.lay_out(Path(folder), case.files | case.home)
        NotebookClient(notebook, allow_errors=True).execute(
            cwd=folder, stderr=DEVNULL, stdout=DEVNULL
        )
    return {
        grade_id(cell)
        for cell in notebook.cells
        if grade_id(cell) in checks and all(each.output_type != "error" for each in cell.outputs)
    }


def graded(course, cases):
    with tempfile.TemporaryDirectory() as folder:
        for position, each in enumerate(cases):
            text = notebook_text(each.cells, each.lesson.notebooks[0].metadata).encode()
            files.lay_out(
                Path(folder, str(position)), each.files | {f"{each.lesson.name}.ipynb": text}
            )
        jobs = [(each.lesson, Path(folder, str(at))) for at, each in enumerate(cases)]
        with Pool(jobs, course.limits) as pool:
            return [each.result for _, each in sorted(pool)]


def compare(course, habits):
    """Yields each habit's label, how the two graders compare on it, and the engine's result."""
    cases = [case(course, label, habit) for label, habit in habits.items()]
    results = graded(course, cases)
    with ThreadPoolExecutor(2) as kernels:
        for each, theirs, result in zip(
            cases, kernels.map(passed_in_a_kernel, cases), results, strict=True
        ):
            yield each.label, _verdict(each, theirs, result), result


def _verdict(case, theirs, result):
    ours, is_wrong = set(filter(result.passed, case.lesson.checks)), case.habit.get("is_wrong")
    if is_wrong and ours - theirs:
        return FREE
    if result.doubts:
        return HELD if case.habit.get("may_hold") else NOISE
    if theirs - ours:
        return LOST
    if ours - theirs:
        return KINDER
    return SAME if bool(is_wrong) != (len(ours) == len(case.lesson.checks)) else NOT_HONEST


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("paths", nargs="*", type=Path)
    parser.add_argument("--only", default="")
    arguments = parser.parse_args()
    chosen = {k: v for k, v in load(arguments.paths).items() if arguments.only in k}
    counts = {}
    for label, verdict, result in compare(Course.open(PACKAGED), chosen):
        counts[verdict] = counts.get(verdict, 0) + 1
        if verdict != SAME:
            failure = next(iter(result.failures.values()), {})
            print(f"{verdict}: {label}", *result.notes, failure.get("esito", ""), flush=True)
    print(f"{len(chosen)} habits:", ", ".join(f"{n} {what}" for what, n in counts.items()))
