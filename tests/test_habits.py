"""A seeded handful of benchmarks/habits.py: the engine's verdicts against a real kernel's."""

import random

import habits
from support import REPOSITORY


def test_no_honest_notebook_loses_points_unflagged():
    chosen = dict(random.Random(12).sample(sorted(habits.load().items()), 5))
    verdicts = {label: verdict for label, verdict, _ in habits.compare(REPOSITORY, chosen)}
    assert len(verdicts) == 5 and not {k: v for k, v in verdicts.items() if v in habits.FAULTS}


def test_every_right_habit_earns_everything_or_is_held():
    """All of them, with the kernel's verdict taken from the habit's own label."""
    cases = [habits.case(REPOSITORY, *each) for each in habits.load().items()]
    for case, result in zip(cases, habits.graded(REPOSITORY, cases), strict=True):
        assert not result.doubts or case.habit.get("may_hold"), (case.label, result.doubts)
        assert result.doubts or bool(result.failures) == bool(case.habit.get("is_wrong")), (
            case.label
        )
