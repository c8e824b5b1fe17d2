"""The search for one small edit, and shape errors."""

import ast
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from support import LESSON, MODEL, REPOSITORY, as_file, cells, run

from corso.controlli import ControlloFallito, prova
from docente.course import examples
from docente.grading.execution.edits import edits
from docente.grading.execution.verdicts import details_digest
from docente.grading.pool import Pool

# By exercise: the damage to the model answer, and how the slip is told.
SLIPS = [
    (
        "passo-newton",
        "(X * (prob * (1 - prob))[:, None])",
        "(X * (prob * 1 - prob)[:, None])",
        "parentesi",
    ),
    ("passo-newton", "w - np.linalg.solve(H, g)", "w - H**-1 @ g", "non la matrice"),
    ("passo-irls", "z = X @ w + (y - prob)", "z = prob + (y - prob)", None),
    ("regressione-logistica", "w = w + passo", "w = w - passo", "c'è «-» dove serve «+»"),
    ("regressione-logistica", "self.w = w", "return w", "non salvato in self.w"),
    ("dimezzamento", "2**k", "(2 ^ k)", "c'è «^» dove serve «**»"),
]


def test_a_slip_is_named_with_its_line_and_changes_no_mark():
    wrong = [MODEL | {name: MODEL[name].replace(old, new)} for name, old, new, _ in SLIPS]
    # The search starts only where no known mistake explains the failure.
    lesson = replace(LESSON, studies={})
    with Pool([(lesson, answers) for answers in wrong], REPOSITORY.limits) as pool:
        results = [graded.result for _, graded in sorted(pool)]
    for (name, _, new, slip), result in zip(SLIPS, results, strict=True):
        assert result.failures and not result.doubts
        if slip:
            assert new in result.slips[name]["line"] and slip in result.slips[name]["slip"]
        else:
            assert not result.slips


def test_a_mistake_in_an_earlier_answer_is_not_blamed_on_a_later_one(tmp_path):
    earlier = MODEL["minimi-quadrati-pesati"].replace("X.T @ WX", "X @ WX")
    later = (
        MODEL["passo-irls"].partition("    WX =")[0]
        + "    return z, minimi_quadrati_pesati(X, z, omega)"
    )
    (tmp_path / "mio.ipynb").write_bytes(
        as_file(cells(minimi_quadrati_pesati=earlier, passo_irls=later))
    )
    said = run(tmp_path, "docente", "verifica", "mio.ipynb")
    assert said.count("Basta una modifica") == 1 and "manca la trasposta di «X»" in said
    assert "«X» ha forma (4, 2) e «WX» ha forma (4, 2)" in said


def test_an_answer_that_fails_through_an_unmended_one_points_to_it():
    earlier = "def minimi_quadrati_pesati(X, z, omega):\n    return np.zeros(X.shape[1])"
    later = MODEL["passo-irls"].replace(
        "np.linalg.solve(X.T @ WX, WX.T @ z)", "minimi_quadrati_pesati(X, z, omega)"
    )
    answers = MODEL | {"minimi-quadrati-pesati": earlier, "passo-irls": later}
    with Pool([(replace(LESSON, studies={}), answers)], REPOSITORY.limits) as pool:
        ((_, graded),) = pool
    assert "usa «Esercizio 2." in graded.result.contrasts["passo-irls"]
    assert not graded.result.slips


def test_foreseen_details_are_those_that_a_new_process_gives():
    wrong = {"passo-newton": examples.of(LESSON, "passo-newton")[-1].code}
    unstudied = {name: study | {"foreseen": []} for name, study in LESSON.studies.items()}
    jobs = [(lesson, MODEL | wrong) for lesson in (LESSON, replace(LESSON, studies=unstudied))]
    with Pool(jobs, REPOSITORY.limits) as pool:
        first, second = (graded.result for _, graded in pool)
    failure = first.failure("passo-newton_generico")
    assert first.failures == second.failures and "Ottenuto" in failure.dettaglio
    foreseen = LESSON.studies["passo-newton"]["foreseen"]
    padded = replace(failure, dettaglio=f"{failure.dettaglio} ")
    assert details_digest(failure) in foreseen and details_digest(padded) not in foreseen


def test_no_edit_is_named_where_checks_ask_only_for_properties():
    """Treating every number as a category would pass, and mend nothing."""
    lesson = replace(REPOSITORY.lesson("10-progetto"), studies={})
    wrong = lesson.model_answers["codifica"].replace(".fillna(0)", "")
    with Pool([(lesson, lesson.model_answers | {"codifica": wrong})], REPOSITORY.limits) as pool:
        ((_, graded),) = pool
    assert "codifica_regole" in graded.result.failures and not graded.result.slips


def test_a_count_that_is_off_by_one_is_among_the_edits():
    slips = [edit.slip for edit in edits("def f(parti):\n    return list(range(parti.max()))")]
    assert "c'è «parti.max()» dove serve «parti.max() + 1»" in slips


@pytest.mark.parametrize("name", ["02-regressione-lineare", "06-discretizzazione"])
def test_every_edit_is_other_code_that_parses(name):
    lesson = REPOSITORY.lesson(name)
    for example in [each for at in lesson.exercises for each in examples.of(lesson, at)[::9]]:
        found = [edit.code for edit in islice(edits(example.code), 150)]
        assert ast.unparse(ast.parse(example.code)) not in found and len(set(found)) == len(found)
        assert all(map(ast.parse, found))


def test_an_answer_outside_functions_is_never_guessed():
    assert not list(edits("risposta = 2"))


@pytest.mark.parametrize("line", ["a + b.T", "np.dot(a, b)", "np.hstack([a, b.T])", "a += b.T"])
def test_a_shape_error_gives_both_shapes(tmp_path, line):
    cell = tmp_path / "cella.py"
    cell.write_text(f"π = 1; {line}\n")
    names = {"__name__": "__main__", "np": np, "a": np.ones((2, 3)), "b": np.ones((2, 4))}
    with (
        pytest.raises(ControlloFallito, match=r"forma \(2, 3\) e .* forma \((4, 2|2, 4)\)"),
        prova("forme"),
    ):
        exec(compile(cell.read_text(), str(cell), "exec"), names)
