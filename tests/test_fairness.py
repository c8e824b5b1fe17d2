"""Right answers earn everything, wrong ones lose something and are told why."""

from dataclasses import replace

import fairness
import pytest
from support import REPOSITORY

from docente.course import examples
from docente.grading.pool import Pool

FROM_THE_SLIDES = ("regressione-lineare", "regressione-logistica")


@pytest.mark.parametrize("name", REPOSITORY.lesson_names())
def test_every_example_gets_its_verdict_and_its_cause(name):
    lesson = replace(REPOSITORY.lesson(name), studies={})
    coded = [exercise for exercise, each in lesson.exercises.items() if each.checks]
    with Pool([(lesson, each) for each in coded], REPOSITORY.limits, task="study.study") as pool:
        assert not [notice for _, study in pool for notice in study["notices"]]
    for exercise in coded:
        kinds = [example.is_right for example in examples.of(lesson, exercise)]
        right, wrong = (6, 10) if exercise in FROM_THE_SLIDES else (2, 3)
        assert kinds.count(True) >= right and kinds.count(False) >= wrong


def test_a_mistake_costs_no_other_exercise_and_its_cause_reaches_the_feedback():
    for name in REPOSITORY.lesson_names():
        for trial in fairness.trials(REPOSITORY, name, chosen=slice(-4, -3)):
            assert not trial.fault, trial
            assert trial.causes or not trial.example.cause, trial
