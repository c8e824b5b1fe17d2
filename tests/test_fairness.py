"""Right answers earn everything, wrong ones lose something and are told why."""

from dataclasses import replace

import fairness
import pytest
from support import CLASS, LESSON, MODEL, REPOSITORY

from docente.course import examples
from docente.grading.pool import Pool

FROM_THE_SLIDES = ("regressione-lineare", "regressione-logistica")
NAMES = REPOSITORY.lesson_names()


def coded(lesson):
    return [name for name, exercise in lesson.exercises.items() if exercise.checks]


@pytest.fixture(scope="module")
def notices():
    """By lesson. One pool serves them all, because its start-up takes seconds."""
    lessons = [replace(each, studies={}) for each in REPOSITORY.lessons()]
    jobs = [(lesson, name) for lesson in lessons for name in coded(lesson)]
    found = {name: [] for name in NAMES}
    with Pool(jobs, REPOSITORY.limits, task="study.study") as pool:
        for position, study in pool:
            found[jobs[position][0].name] += study["notices"]
    return found


@pytest.fixture(scope="module")
def graded():
    """By lesson and by what was handed in: "model", "blank", or an example among right answers."""
    jobs = {}
    for lesson in REPOSITORY.lessons():
        handed = {"model": lesson.model_answers, "blank": {}}
        for each in (each for name in coded(lesson) for each in examples.of(lesson, name)[-4:-3]):
            handed[each] = lesson.model_answers | {each.exercise: each.code}
        jobs |= {(lesson.name, what): (lesson, answers) for what, answers in handed.items()}
    found, keys = {name: {} for name in NAMES}, list(jobs)
    with Pool(list(jobs.values()), REPOSITORY.limits) as pool:
        for position, each in pool:
            name, what = keys[position]
            found[name][what] = each
    return found


@pytest.mark.parametrize("name", NAMES)
def test_every_example_gets_its_verdict_and_its_cause(notices, name):
    assert not notices[name]
    lesson = REPOSITORY.lesson(name)
    for exercise in coded(lesson):
        kinds = [example.is_right for example in examples.of(lesson, exercise)]
        right, wrong = (6, 10) if exercise in FROM_THE_SLIDES else (2, 3)
        assert kinds.count(True) >= right and kinds.count(False) >= wrong, exercise


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("what", ["model", "blank"])
def test_model_answers_earn_everything_and_blank_notebooks_nothing(graded, name, what):
    result = graded[name][what].result
    assert not graded[name][what].beside
    assert set(map(result.passed, result.points)) == {what == "model"}


@pytest.mark.parametrize("name", NAMES)
def test_a_mistake_costs_no_other_exercise_and_its_cause_reaches_the_feedback(graded, name):
    exercises = REPOSITORY.lesson(name).exercises
    for example, each in graded[name].items():
        if isinstance(example, examples.Example):
            checks = list(exercises[example.exercise].graded_cells)
            trial = fairness.Trial(example, checks, each.result)
            assert not trial.fault, trial
            assert trial.causes or not example.cause, trial


def test_an_analysis_may_rest_on_options_that_only_the_students_own_class_has():
    own = MODEL[CLASS].replace("def fit(self, x, y):", "def fit(self, x, y, passi=100):")
    analysis = MODEL["quante-misure"].replace("fit(x[:, :k], y)", "fit(x[:, :k], y, passi=200)")
    assert "passi" in own and "passi" in analysis
    with Pool(
        [(LESSON, MODEL | {CLASS: own, "quante-misure": analysis})], REPOSITORY.limits
    ) as pool:
        ((_, graded),) = pool
    assert not graded.result.failures
