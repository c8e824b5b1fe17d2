"""Grades every example answer, and counts those accepted, caught and explained.

usage: python benchmarks/fairness.py [-v] [LESSON ...]
"""

import sys
from dataclasses import dataclass

from docente import examples
from docente.course import PACKAGED, Course
from docente.grading.pool import Pool


@dataclass
class Trial:
    example: examples.Example
    own_failures: list
    other_failures: list[str]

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


def trials(course, name):
    """Each example replaces one answer of an otherwise right notebook."""
    lesson = course.lesson(name)
    cases = examples.load(lesson)
    jobs = [
        (lesson, lesson.with_answers(lesson.model_answers | {c.exercise: c.code})) for c in cases
    ]
    with Pool(jobs, course.limits) as pool:
        results = {position: result for position, result, _ in pool}
    for position, case in enumerate(cases):
        failed = {
            check: f
            for check in results[position].checks
            if (f := results[position].failure(check))
        }
        own = lesson.exercises[case.exercise].graded_cells
        yield Trial(
            case, [f for c, f in failed.items() if c in own], [c for c in failed if c not in own]
        )


def counts(found):
    right = [trial for trial in found if trial.example.is_right]
    wrong = [trial for trial in found if not trial.example.is_right]
    return (
        f"{len({trial.example.exercise for trial in found})} | "
        f"{sum(not trial.own_failures for trial in right)} of {len(right)} | "
        f"{sum(bool(trial.own_failures) for trial in wrong)} of {len(wrong)} | "
        f"{sum(bool(trial.causes) for trial in wrong)} of {len(wrong)}"
    )


def main(arguments):
    course, everything = Course.open(PACKAGED), []
    print("| Lesson | Exercises | Right accepted | Wrong caught | Cause named |")
    print("|:--|--:|--:|--:|--:|")
    for name in course.lesson_names(*(word for word in arguments if word != "-v")):
        found = list(trials(course, name))
        everything += found
        for trial in found:
            if trial.fault or ("-v" in arguments and trial.own_failures):
                print(f"\n{trial.example.exercise}, {trial.example.label}: {trial.fault or 'ok'}")
                print(*dict.fromkeys(map(str, trial.own_failures)), sep="\n")
        print(f"| {name} | {counts(found)} |")
    print(f"| All | {counts(everything)} |")


if __name__ == "__main__":
    main(sys.argv[1:])
