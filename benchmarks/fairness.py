"""Grades each example answer in an otherwise right notebook, and counts the outcomes.

usage: python benchmarks/fairness.py [-v] [--shift N] [--answers FILE.toml] [LESSON ...]

--shift adds N to every seed of the checks, to show that the tolerances do not depend on them.
--answers grades another set than the lessons' own; -v prints each diagnosis, to be read.
"""

import argparse
from dataclasses import dataclass, replace
from pathlib import Path

from docente.course import examples
from docente.course.folder import PACKAGED, Course
from docente.grading.execution.workshop import reseeded
from docente.grading.pool import Pool
from docente.grading.result import Result


@dataclass
class Trial:
    example: examples.Example
    checks: list[str]
    result: Result

    @property
    def failures(self):
        return list(filter(None, map(self.result.failure, self.checks)))

    @property
    def causes(self):
        slip = self.result.slips.get(self.example.exercise)
        said = [failure.causa for failure in self.failures if failure.causa]
        return [f"alla riga «{slip['line']}» {slip['slip']}"] if slip else said

    @property
    def fault(self):
        if self.example.is_right == bool(self.failures):
            return "a right answer loses points" if self.failures else "a wrong answer passes"
        if others := set(self.result.failures) - set(self.checks):
            return f"it costs other exercises: {sorted(others)}"
        return ""

    def __str__(self):
        contrast = self.result.contrasts.get(self.example.exercise, "")
        said = [*dict.fromkeys(self.causes)] or [contrast, *map(str, self.failures[:2])]
        kind = "CAUSE" if self.causes else "NO CAUSE"
        return "\n".join([f"\n## {self.example.place}", self.example.code, f"-> {kind}", *said])


def trials(course, name, shift=0, answers=None, chosen=slice(None)):
    lesson = course.lesson(name)
    source = replace(lesson, examples=examples.read(answers)) if answers else lesson
    cases = [
        each for exercise in lesson.exercises for each in examples.of(source, exercise)[chosen]
    ]
    for check in lesson.checks.values():
        check.full = reseeded(check.full, shift)
    jobs = [(lesson, lesson.model_answers | {case.exercise: case.code}) for case in cases]
    with Pool(jobs, course.limits) as pool:
        results = {position: graded.result for position, graded in pool}
    return [
        Trial(case, list(lesson.exercises[case.exercise].graded_cells), results[position])
        for position, case in enumerate(cases)
    ]


def counts(found):
    right = [trial for trial in found if trial.example.is_right]
    wrong = [trial for trial in found if not trial.example.is_right]
    return (
        f"{len({trial.example.exercise for trial in found})} | "
        f"{sum(not trial.failures for trial in right)} of {len(right)} | "
        f"{sum(bool(trial.failures) for trial in wrong)} of {len(wrong)} | "
        f"{sum(bool(trial.causes) for trial in wrong)} of {len(wrong)}"
    )


def main(arguments):
    course, everything = Course.open(PACKAGED), []
    print("| Lesson | Exercises | Right accepted | Wrong caught | Cause named |")
    print("|:--|--:|--:|--:|--:|")
    for name in course.lesson_names(*arguments.lessons):
        found = trials(course, name, arguments.shift, arguments.answers)
        everything += found
        for trial in found:
            if trial.fault or (arguments.v and trial.failures):
                print(trial, trial.fault, sep="\n")
        print(f"| {name} | {counts(found)} |", flush=True)
    print(f"| All | {counts(everything)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("lessons", nargs="*")
    parser.add_argument("-v", action="store_true")
    parser.add_argument("--shift", type=int, default=0)
    parser.add_argument("--answers", type=Path)
    main(parser.parse_args())
