"""Properties of the repair, on randomly damaged notebooks."""

import copy
import json

from hypothesis import given, settings
from hypothesis import strategies as st
from support import LESSON, MODEL, NOTEBOOK, REPOSITORY, cells, code

from docente import UserError
from docente.course.lesson import grade_id
from docente.grading import autograded
from docente.grading.result import Result
from docente.grading.submission import reading, repair

seeded = settings(derandomize=True, deadline=None, max_examples=80, database=None)
CODE_EXERCISES = [name for name, exercise in LESSON.exercises.items() if exercise.checks]
ACCIDENTS = st.tuples(
    st.sampled_from(["duplicate", "delete", "move", "strip", "rename"]),
    st.integers(0, 999),
    st.integers(0, 999),
)
JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=8) | st.sampled_from(["code", *MODEL]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["nbgrader", "grade_id", "data", "text", "image/png"]), inner
        )
    ),
    max_leaves=6,
)


@seeded
@given(st.lists(ACCIDENTS, max_size=25))
def test_every_answer_runs_and_every_check_is_made_once(accidents):
    notebook = cells()
    for accident, first, second in accidents:
        at = first % len(notebook)
        cell = notebook[at]
        if accident == "duplicate":
            notebook.insert(at + 1, copy.deepcopy(cell) | {"id": f"copia-{second}"})
        elif accident == "move":
            notebook.insert(second % len(notebook), notebook.pop(at))
        elif accident == "delete" and cell["source"] not in MODEL.values():
            del notebook[at]
        elif accident == "strip":
            cell.update(metadata={}, id=None)
        elif accident == "rename" and grade_id(cell):
            cell["metadata"]["nbgrader"]["grade_id"] = f"altro-{second}"
    work = repair.repair(NOTEBOOK, reading.from_cells(notebook))
    assert sorted(s.cell.name for s in work.steps if s.code is None) == sorted(LESSON.checks)
    assert {s.code for s in work.steps if s.code} == {
        *(cell.full for cell in NOTEBOOK.cells if cell.is_setup),
        *map(MODEL.get, CODE_EXERCISES),
    }
    assert all(work.texts[name] == MODEL[name] for name in CODE_EXERCISES)
    kept = [*work.texts.values(), *(cell.text for group in work.spare.values() for cell in group)]
    assert any(MODEL["certezza-sospetta"] in text for text in kept)


@seeded
@given(
    st.integers(0, 999),
    st.sampled_from(["source", "metadata", "id", "outputs", "cell_type", "attachments"]),
    JSON,
)
def test_any_damage_to_a_cell_is_repaired_or_named(position, field, value):
    notebook = cells()
    notebook[position % len(notebook)][field] = value
    try:
        submitted = reading.parse("a.ipynb", json.dumps({"cells": notebook}).encode())
    except UserError as problem:
        assert "struttura" in str(problem)
    else:
        work = repair.repair(NOTEBOOK, submitted)
        result = Result(answers=work.texts, answers_html=work.texts)
        written = autograded.notebook(work, result, 100)
        shown = [grade_id(cell) for cell in json.loads(written)["cells"]]
        assert all(shown.count(name) == 1 for name in LESSON.graded_cells)


def test_another_lessons_notebook_is_never_mistaken_for_this_one():
    lessons = [REPOSITORY.lesson(name).notebooks[0] for name in REPOSITORY.lesson_names()]
    borrowed = code("def sigmoide(s): ...")
    for notebook in lessons:
        submitted = reading.from_cells(notebook.with_answers(notebook.model_answers) + [borrowed])
        assert [each.name for each in lessons if reading.likeness(each, submitted)] == [
            notebook.name
        ]


def test_an_edition_with_fewer_exercises_is_held_but_a_deleted_cell_is_not():
    def doubts(*gone):
        kept = [cell for cell in cells() if not grade_id(cell).startswith(gone)]
        return repair.repair(NOTEBOOK, reading.from_cells(kept)).doubts

    (doubt,) = doubts("lavoro-poisson", "quante-misure")
    assert "«lavoro-poisson»" in doubt and "edizione precedente" in doubt
    assert not doubts("lavoro-poisson_")
