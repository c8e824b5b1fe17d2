"""CAIM, the paper's three models, their extensions and the related work."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import regressione as r
from corso import dati

pytestmark = pytest.mark.filterwarnings("error")


def ridge(strength):
    return LogisticRegression(C=1 / strength, solver="newton-cg", tol=1e-11, max_iter=500)


def test_caim_matches_r_on_iris():
    caim = r.CAIM().fit(*dati.carica("iris"))
    assert_allclose(caim.tagli_, [[5.55, 6.25], [2.95, 3.05], [2.45, 4.75], [0.8, 1.75]])
    assert_allclose(caim.punteggi_, [26.63627, 17.38251, 45.55892, 46.16157], atol=5e-6)


@pytest.mark.parametrize("name", ["iris", "ionosphere"])
@pytest.mark.parametrize(
    ("model", "coding"),
    [
        (r.LR, [StandardScaler()]),
        (r.DCLR, [r.CAIM(), OneHotEncoder(drop="first")]),
        (r.VWLR, [r.CAIM(), OneHotEncoder()]),
    ],
)
def test_each_model_is_its_coding_plus_ridge(name, model, coding):
    x, y = dati.carica(name)
    expected = make_pipeline(*coding, ridge(0.5)).fit(x, y).predict_proba(x)
    assert_allclose(model(0.5).fit(x, y).predict_proba(x), expected, atol=1e-6)


@pytest.mark.parametrize("classes", [2, 3])
def test_conjugate_gradients_reach_the_same_optimum(classes):
    rng = np.random.default_rng(0)
    x, y = rng.integers(700, size=(3000, 3)).astype(str), rng.integers(classes, size=3000)
    expected = make_pipeline(OneHotEncoder(), ridge(1)).fit(x, y).predict_proba(x)
    assert_allclose(r.VWLR(1).fit(x, y).predict_proba(x), expected, atol=1e-6)


def test_the_papers_ascent_reaches_newtons_optimum():
    x, y = dati.carica("breast-w")
    climbed = r.salita_del_gradiente(r.VWLR(5), x, y, passo=0.002, iterazioni=8000)
    assert_allclose(climbed.tabella_pesi(), r.VWLR(5).fit(x, y).tabella_pesi(), atol=1e-6)


@pytest.mark.parametrize("model", [r.LR, r.DCLR, r.VWLR, r.VWLRLiscia, r.VWLRCoppie])
def test_mixed_tables_with_missing_and_unseen_values(model):
    x, y = (part[:1500] for part in dati.carica("adult"))
    x = x.assign(age=x.age.mask(x.index % 9 == 0), sex=x.sex.astype("category"), empty=np.nan)
    fitted = model().fit(x, y)
    assert fitted.score(x, y) > 0.8
    new = x[:2].assign(workclass=["mai visto", None], fnlwgt=[np.nan, 1e12])
    assert_allclose(fitted.predict_proba(new).sum(axis=1), 1)
    assert set(fitted.predict(x)) == {"<=50K", ">50K"}


def test_the_weight_table_explains_the_scores():
    x = pd.DataFrame({"colore": ["blu", "rosso", None, "blu"] * 5, "n": [1, 2, 3, 4] * 5})
    model = r.VWLR(1).fit(x, ["no", "no", "sì", "sì"] * 5)
    table = model.tabella_pesi()["peso"]
    assert list(table["colore"].index) == ["blu", "rosso", "(mancante)"]
    scores = model.decision_function(pd.DataFrame({"colore": [None, "verde"], "n": [4, 0]}))
    expected = [table["colore", "(mancante)"] + table["n", "(2.5, inf]"], table["n", "(-inf, 2.5]"]]
    assert_allclose(scores, model.intercept_ + expected)


def test_great_smoothness_straightens_the_weights():
    x, y = dati.logistici(500, 1, 0)
    bend = [
        np.abs(np.diff(r.VWLRLiscia(liscezza=mu).fit(x, y).coef_[0], 2)).max() for mu in (0, 1e7)
    ]
    assert bend[0] > 0.3 and bend[1] < 1e-4


@pytest.mark.parametrize(
    "model",
    [r.VWLRCoppie(intervalli=4), r.LogisticaAGruppi(), r.LogisticaLocale(0.7), r.LogisticaKernel()],
)
def test_xor_defeats_only_the_additive_model(model):
    x, y = dati.scacchiera(200, 0)
    assert cross_val_score(r.VWLR(), x, y).mean() < 0.65
    assert cross_val_score(model, x, y).mean() > 0.85


def test_pairs_have_a_named_weight_each():
    x = pd.DataFrame({"a": list("ppqq"), "b": list("uvuv")})
    table = r.VWLRCoppie().fit(x, [0, 1, 1, 0]).tabella_pesi()["peso"]["a × b"]
    assert (table > 0).to_dict() == {"p × u": False, "p × v": True, "q × u": True, "q × v": False}


def test_a_local_model_is_a_weighted_one():
    x, y = dati.scacchiera(80, 1)
    omega = np.exp(-((x - x[0]) ** 2).sum(axis=1) / (2 * 0.8**2))
    expected = ridge(2).fit(x, y, omega).predict_proba(x[:1])
    assert_allclose(r.LogisticaLocale(0.8, 2).fit(x, y).predict_proba(x[:1]), expected, atol=1e-6)


def test_the_kernel_model_meets_its_optimality_condition():
    x, y = dati.scacchiera(60, 2)
    model = r.LogisticaKernel(0.8, 0.3).fit(x, y)
    alpha = (y - model.predict_proba(x)[:, 1]) / 0.3
    kernel = np.exp(-cdist(x, x, "sqeuclidean") / (2 * 0.8**2))
    assert_allclose(model.decision_function(x), model.intercept_ + kernel @ alpha, atol=1e-5)
