"""Right answers earn everything, wrong ones lose something and are told why."""

from collections import Counter

import fairness
import pytest
from support import REPOSITORY

FROM_THE_SLIDES = ("regressione-lineare", "regressione-logistica")


@pytest.mark.parametrize("name", REPOSITORY.lesson_names())
def test_checks_are_fair(name):
    trials = list(fairness.trials(REPOSITORY, name))
    assert not [(t.example.exercise, t.example.label, t.fault) for t in trials if t.fault]
    count = Counter((trial.example.exercise, trial.example.is_right) for trial in trials)
    for exercise in REPOSITORY.lesson(name).exercises.values():
        right, wrong = (6, 10) if exercise.name in FROM_THE_SLIDES else (2, 3)
        if exercise.checks:
            assert count[exercise.name, True] >= right and count[exercise.name, False] >= wrong
    named = [bool(trial.causes or trial.slip) for trial in trials if not trial.example.is_right]
    assert sum(named) >= 0.8 * len(named)
