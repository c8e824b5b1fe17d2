"""The messages of `corso.controlli`, and the values that cross from the student's process."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from corso import ControlloFallito, Prove, confronta, dopo_fit, perdita_sotto, prova
from docente.grading.execution import wire


@pytest.mark.parametrize(
    "value", [[1, 2], (1.0, 2.0), np.array([[1], [2]]), pd.Series([1, 2]), [np.array([1]), 2]]
)
def test_any_shape_of_a_vector_is_accepted(value):
    with prova("forme"):
        confronta([1, 2], value)
    with pytest.raises(ControlloFallito):
        confronta([1, 3], value)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (None, "è None"),
        ([1, 2, 3], "forma sbagliata"),
        (1.5, "è un numero, ma deve essere un vettore"),
        ([1, np.nan], "contiene NaN"),
        ("12", "non è un numero"),
        ([-1, -2], "il segno è rovesciato"),
        ([2, 4], "Causa probabile: doppio"),
    ],
)
def test_each_kind_of_failure_has_its_message(value, message):
    with pytest.raises(ControlloFallito, match=message), prova("esempio"):
        confronta([1, 2], value, {"doppio": [2, 4]})


@pytest.mark.parametrize(
    ("value", "cause"),
    [(7, "la somma"), ([4, 1, 2], "disposizione"), ([0.5, 1, 2], "fattore"), ([1, 3, 5], "")],
)
def test_what_one_result_shows_is_not_called_a_cause(value, cause):
    with pytest.raises(ControlloFallito) as failure:
        confronta([1, 2, 4], value)
    said = failure.value.esito.partition("In questa prova")[2]
    assert cause in said and bool(cause) == bool(said) and not failure.value.causa


def test_no_cause_is_guessed():
    with pytest.raises(ControlloFallito) as failure:
        confronta([1, 2], [5, 7], {"doppio": [2, 4]})
    assert failure.value.causa == ""


def test_plain_data_crosses_the_wire_and_objects_stay_behind():
    table = pd.DataFrame({"a": [1.5, np.nan], "b": ["x", "y"]}, index=["p", "q"])
    sent = {
        (0, np.int64(3)): [np.float32(0.5), None, {1}],
        "t": table,
        "m": np.eye(2, dtype=bool),
        "o": object(),
    }
    got = wire.loads(
        wire.dumps(sent, lambda _: 7, lambda: None), lambda number: f"stand-in {number}"
    )
    assert got[0, 3] == [0.5, None, {1}] and got["o"] == "stand-in 7"
    assert got["m"].dtype == bool and got["m"].tolist() == sent["m"].tolist()
    pd.testing.assert_frame_equal(got["t"], table)


def test_raw_bytes_are_read_once_and_never_as_objects():
    numbers, block = b'{"numbers": [0, 8, "<f8", [1]]}', b"\0" + bytes(8)
    assert wire.loads(numbers + block, str).tolist() == [0]
    for message in (numbers.replace(b"<f8", b"|O"), b"[%b, %b]" % (numbers, numbers)):
        with pytest.raises(ValueError):
            wire.loads(message + block, str)


@pytest.mark.parametrize(
    ("expected", "right", "known", "unknown"),
    [
        ("b", " B ", "c", None),
        ("12", "12", 12, "13"),
        (["a", "c"], ("a", "c"), ["c", "a"], "ac"),
        ({"a", "c"}, ["C", "a"], {"a"}, ["a", "a"]),
        ({"media": 0.3}, {"media": 0.1 + 0.2}, {"media": 3}, {"Media": 0.3}),
        (None, None, 0, "None"),
        (("sì", 2), ["Sì", 2.0], ("no", 2), ("sì",)),
    ],
)
def test_text_and_other_plain_values_can_have_named_mistakes(expected, right, known, unknown):
    confronta(expected, right)
    for value, cause in [(known, "nota"), (unknown, "")]:
        with pytest.raises(ControlloFallito) as failure:
            confronta(expected, value, {"nota": known})
        assert failure.value.causa == cause and "Atteso" not in str(failure.value)


def test_equal_sets_are_the_same_mistake_in_any_order():
    def sign(value):
        with pytest.raises(ControlloFallito) as caught:
            confronta({"a": {1}}, value)
        return caught.value.sign

    # These two collide in a set's table, so they print in the order of their arrival.
    assert sign({"a": {0, 8}}) == sign({"a": {np.int64(8), 0}}) != sign({"a": {0}})


def test_lists_become_arrays_only_on_request():
    class Mean:
        def fit(self, x, y):
            self.kind, self.mean = type(x), np.mean(y)

        def predict(self, x):
            return self.mean + 0 * x

    seen = []
    for cases, data in [
        (Prove(Mean, dopo_fit("kind")), ()),
        (Prove(Mean, dopo_fit("kind"), array=True), ()),
        (Prove(Mean, dopo_fit("predict"), array=True), ([7, 8],)),
    ]:
        cases.su("due punti", [0, 1], [2, 4], *data)
        seen += cases.values()
    assert seen[:2] == [list, np.ndarray] and seen[2].tolist() == [3, 3]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda s: s, "manca la sigmoide"),
        (lambda s: expit(-s), "altra classe"),
        (lambda s: expit(s + 2), "troppo alte"),
        (lambda s: expit(s - 2), "troppo basse"),
        (lambda s: expit(8 * s), "troppo vicine a 0 e a 1"),
        (lambda s: expit(s / 8), "troppo prudenti"),
        (lambda s: s > 0, "sono classi"),
        (lambda s: 0 * s + 0.5, "la stessa per tutti"),
        (lambda s: expit(s[::-1]), ""),
    ],
)
def test_a_missed_loss_is_put_down_to_the_change_that_would_meet_it(spoil, cause):
    rng = np.random.default_rng(0)
    scores = rng.normal(0, 2, 2000)
    classes = scores + rng.logistic(size=2000) > 0
    assert perdita_sotto(0.5, list(expit(scores)), classes, "Troppo alta.").shape == (2000,)
    with pytest.raises(ControlloFallito) as caught:
        perdita_sotto(0.5, spoil(scores), classes, "Troppo alta.")
    assert cause in caught.value.causa and bool(cause) == bool(caught.value.causa)


@pytest.mark.parametrize(
    ("value", "part"),
    [([0, 2, 3], "il primo"), ([1, 2, 0], "l'ultimo"), ([[2, 2], [3, 5]], "la d")],
)
def test_the_one_wrong_part_is_pointed_out(value, part):
    with pytest.raises(ControlloFallito, match=f"solo {part}"):
        confronta([[1, 2], [3, 4]] if np.ndim(value) == 2 else [1, 2, 3], value)
