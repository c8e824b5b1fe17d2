"""Grades every example answer, and counts those accepted, caught and explained.

usage: python benchmarks/fairness.py [-v] [--shift N] [--answers FILE.toml] [LESSON ...]

--shift adds N to every seed of the checks, to show that the tolerances do not depend on them.
--answers grades another set than the lessons' own; with -v it prints each message, to be read.
"""

import argparse
from dataclasses import dataclass
from pathlib import Path

from docente.course import examples
from docente.course.folder import PACKAGED, Course
from docente.grading.execution.mending import reseeded
from docente.grading.pool import Pool


@dataclass
class Trial:
    example: examples.Example
    own_failures: list
    other_failures: list[str]
    slip: dict

    @property
    def causes(self):
        return [failure.causa for failure in self.own_failures if failure.causa]

    @property
    def fault(self):
        if self.example.is_right and self.own_failures:
            return "a right answer loses points"
        if not self.example.is_right and not self.own_failures:
            return "a wrong answer earns every point"
        if self.other_failures:
            return f"it costs other exercises: {self.other_failures}"
        if self.example.cause and not any(self.example.cause in cause for cause in self.causes):
            return f"expected the cause {self.example.cause!r}, got {self.causes}"
        if self.causes and not self.example.cause:
            return f"unexpected diagnosis: {self.causes}"
        return ""


def trials(course, name, shift=0, answers=None):
    """Each example replaces one answer of an otherwise right notebook."""
    lesson = course.lesson(name)
    for check in lesson.checks.values():
        check.full = reseeded(check.full, shift)
    cases = examples.load(lesson, answers)
    jobs = [(lesson, lesson.model_answers | {case.exercise: case.code}) for case in cases]
    with Pool(jobs, course.limits) as pool:
        results = {position: graded.result for position, graded in pool}
    for position, case in enumerate(cases):
        failed = {
            check: f
            for check in results[position].failures
            if (f := results[position].failure(check))
        }
        own = lesson.exercises[case.exercise].graded_cells
        yield Trial(
            case,
            [f for c, f in failed.items() if c in own],
            [c for c in failed if c not in own],
            results[position].slips.get(case.exercise, {}),
        )


def counts(found):
    right = [trial for trial in found if trial.example.is_right]
    wrong = [trial for trial in found if not trial.example.is_right]
    return (
        f"{len({trial.example.exercise for trial in found})} | "
        f"{sum(not trial.own_failures for trial in right)} of {len(right)} | "
        f"{sum(bool(trial.own_failures) for trial in wrong)} of {len(wrong)} | "
        f"{sum(bool(trial.causes or trial.slip) for trial in wrong)} of {len(wrong)}"
    )


def main(arguments):
    course, everything = Course.open(PACKAGED), []
    print("| Lesson | Exercises | Right accepted | Wrong caught | Cause named |")
    print("|:--|--:|--:|--:|--:|")
    for name in course.lesson_names(*arguments.lessons):
        found = list(trials(course, name, arguments.shift, arguments.answers))
        everything += found
        for trial in found:
            if (trial.fault and not arguments.answers) or (arguments.v and trial.own_failures):
                print(f"\n{trial.example.exercise}, {trial.example.label}: {trial.fault or 'ok'}")
                print(*dict.fromkeys(map(str, trial.own_failures)), *trial.slip.values(), sep="\n")
        print(f"| {name} | {counts(found)} |")
    print(f"| All | {counts(everything)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("lessons", nargs="*")
    parser.add_argument("-v", action="store_true")
    parser.add_argument("--shift", type=int, default=0)
    parser.add_argument("--answers", type=Path)
    main(parser.parse_args())
