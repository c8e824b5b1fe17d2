"""The choice of a penalty and of the kind of weights, inside the training data."""

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier

from regressione import LR, VWLRAutomatica, VWLRCoppie, boosting, experiment, tuning

pytestmark = pytest.mark.filterwarnings("error")


def uniform(rows, seed):
    return pd.DataFrame(np.random.default_rng(seed).uniform(-1, 1, (rows, 2)), columns=["a", "b"])


def xor(x):
    return ((x.a > 0) != (x.b > 0)).to_numpy(int)


def test_pairs_are_chosen_where_no_column_tells_alone():
    seen, unseen = uniform(400, 0), uniform(400, 1)
    model = VWLRAutomatica().fit(seen, xor(seen))
    assert isinstance(model.modello_, VWLRCoppie) and model.score(unseen, xor(unseen)) > 0.9


def test_pairs_are_not_chosen_where_the_columns_add_up():
    x = uniform(400, 0)
    y = 4 * (x.a + x.b) + np.random.default_rng(1).logistic(size=400) > 0
    assert not isinstance(VWLRAutomatica().fit(x, y).modello_, VWLRCoppie)


def test_noise_gets_a_heavier_penalty_than_a_clear_rule():
    x = uniform(200, 0)
    noise, rule = np.random.default_rng(1).integers(0, 2, 200), (x.a > x.b).to_numpy(int)
    heavy, light = (tuning.with_ridge(LR(), x, y, 0).model.penalita for y in (noise, rule))
    assert heavy >= 10 and light <= 0.1


@pytest.mark.parametrize(("rows", "count"), [(3, 3), (100, 5), (tuning.MANY_ROWS + 1, 1)])
def test_inner_folds_keep_their_two_sides_apart(rows, count):
    splits = tuning.splits(rows, 0)
    assert len(splits) == count
    assert all(sorted([*seen, *unseen]) == list(range(rows)) for seen, unseen in splits)


def test_no_choice_sees_the_test_fold(monkeypatch):
    x, given = uniform(120, 0), []
    y, along = xor(x), tuning.along
    train, test = experiment.folds(y, 0)[0]

    def watched(model, path, x, y, seed):
        given.append((list(x.index), list(y)))
        return along(model, path, x, y, seed)

    def watched_boosting(x, y, seed):
        given.append((list(x.index), list(y)))
        return DummyClassifier()

    monkeypatch.setattr(tuning, "along", watched)
    monkeypatch.setattr(boosting, "tuned", watched_boosting)
    scores = experiment._fold(x, y, (train, test), 0)
    assert given == [(list(train), list(y[train]))] * 6
    assert scores["VWLR automatica"] == (
        VWLRAutomatica().fit(x.iloc[train], y[train]).score(x.iloc[test], y[test])
    )

    # The predictions owe nothing to the test labels: flipping these mirrors every accuracy.
    y[test] = 1 - y[test]
    mirrored = {name: 1 - score for name, score in scores.items()}
    assert experiment._fold(x, y, (train, test), 0) == pytest.approx(mirrored)
