"""The references against statsmodels, scikit-learn and certified values."""

import warnings

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.utils.estimator_checks import check_estimator

import regressione
from corso import dati
from regressione import RegressioneLineare, RegressioneLogistica, SeparazioneWarning

pytestmark = pytest.mark.filterwarnings("error")
seeded = settings(derandomize=True, deadline=None, max_examples=40, database=None)
ESTIMATORS = [name for name in regressione.__all__ if hasattr(getattr(regressione, name), "fit")]


def weights(model):
    return np.r_[model.intercept_, model.coef_.ravel()]


@pytest.mark.parametrize("name", ESTIMATORS)
def test_passes_scikit_learns_checks(name):
    warnings.simplefilter("ignore")
    results = check_estimator(getattr(regressione, name)(), on_fail=None)
    assert not [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"]


def test_the_labs_published_weights():
    x, y = dati.laboratorio()
    model = RegressioneLineare().fit(x, y)
    assert_allclose(weights(model), [2.03773969, -0.07912421, -0.29747821], atol=5e-9)
    assert np.sum((model.predict(x) > 0.5) != y) == 4


def test_eleven_digits_on_longley():
    certified_by_nist = [
        -3482258.63459582,
        15.0618722713733,
        -0.358191792925910e-01,
        -2.02022980381683,
        -1.03322686717359,
        -0.511041056535807e-01,
        1829.15146461355,
    ]
    model = RegressioneLineare().fit(*dati.carica("longley"))
    assert_allclose(weights(model), certified_by_nist, rtol=1e-11)


def test_eight_digits_on_a_quintic():
    powers = np.vander(np.arange(21.0), 6, increasing=True)
    assert_allclose(weights(RegressioneLineare().fit(powers[:, 1:], powers.sum(1))), 1, rtol=1e-8)


@pytest.mark.parametrize(("rows", "columns"), [(60, 1), (500, 8), (40_000, 5)])
@pytest.mark.parametrize("weighted", [False, True])
def test_weights_and_standard_errors_match_statsmodels(rows, columns, weighted):
    omega = np.random.default_rng(0).integers(1, 4, rows) if weighted else None
    x, y = dati.lineari(rows, columns, 1)
    ours = RegressioneLineare().fit(x, y, omega)
    theirs = sm.WLS(y, sm.add_constant(x), omega if weighted else 1.0).fit()
    assert_allclose(weights(ours), theirs.params, rtol=1e-9)
    assert_allclose(ours.errori_standard(x, y, omega), theirs.bse, rtol=1e-9)

    x, y = dati.logistici(rows, columns, 2)
    ours = RegressioneLogistica().fit(x, y, omega)
    theirs = sm.GLM(y, sm.add_constant(x), sm.families.Binomial(), freq_weights=omega)
    theirs = theirs.fit(tol=1e-13)
    assert_allclose(weights(ours), theirs.params, rtol=1e-7)
    assert_allclose(ours.errori_standard(x, omega), theirs.bse, rtol=1e-7)


@pytest.mark.parametrize("classes", [2, 4])
def test_ridge_leaves_the_intercept_free_like_scikit_learn(classes):
    x, y = dati.lineari(300, 4, 3)
    assert_allclose(weights(RegressioneLineare(7).fit(x, y)), weights(Ridge(7).fit(x, y)))
    labels = np.digitize(y, np.quantile(y, np.arange(1, classes) / classes))
    theirs = LogisticRegression(C=1 / 7, solver="newton-cg", tol=1e-12).fit(x, labels)
    assert_allclose(weights(RegressioneLogistica(7).fit(x, labels)), weights(theirs), atol=1e-6)


@seeded
@given(st.integers(0, 10**6), st.integers(1, 6), st.integers(0, 12), st.integers(0, 6))
def test_units_and_origin_do_not_change_predictions(seed, columns, scale, offset):
    x, y = dati.logistici(200, columns, seed)
    moved = (x + 10.0**offset) * 10.0 ** np.linspace(-scale, scale, columns)
    for model, method in [(RegressioneLineare, "predict"), (RegressioneLogistica, "predict_proba")]:
        plain, odd = (getattr(model().fit(data, y), method)(data) for data in (x, moved))
        assert_allclose(odd, plain, atol=1e-7)


@seeded
@given(st.integers(0, 10**6), st.integers(2, 30), st.integers(2, 8))
def test_dependent_columns_give_the_least_norm(seed, rows, columns):
    x, y = dati.lineari(rows, columns, seed)
    x = np.c_[x, x[:, 0] - 2 * x[:, 1], np.full(rows, 0.1)]
    model = RegressioneLineare().fit(x, y)
    assert_allclose(weights(model), weights(LinearRegression().fit(x, y)), atol=1e-7)
    assert model.rank_ == min(rows - 1, columns)


def test_a_repeated_column_shares_its_logistic_weight():
    x, y = dati.logistici(200, 1, 4)
    intercept, slope = weights(RegressioneLogistica().fit(x, y))
    twice = RegressioneLogistica().fit(np.c_[x, x], y)
    assert_allclose(weights(twice), [intercept, slope / 2, slope / 2])


@pytest.mark.parametrize(
    "data", [dati.laboratorio(), dati.tumori(), ([[0], [1], [2], [3], [4], [5]], list("aabbcc"))]
)
def test_separable_data_warns_and_is_classified(data):
    with pytest.warns(SeparazioneWarning):
        model = RegressioneLogistica().fit(*data)
    assert np.isfinite(weights(model)).all()
    assert model.score(*data) == 1


@pytest.mark.parametrize("rows", [100, 50_000])
def test_a_rare_column_that_separates_warns(rows):
    x, y = dati.logistici(rows, 2, 5)
    rare = np.zeros(rows)
    rare[np.flatnonzero(y)[:3]] = 1
    with pytest.warns(SeparazioneWarning):
        RegressioneLogistica().fit(np.c_[x, rare + x[:, 0]], y)


@seeded
@given(st.integers(0, 10**6), st.integers(4, 14))
def test_separation_is_reported_exactly_when_the_classes_do_not_overlap(seed, rows):
    x = np.random.default_rng(seed).standard_cauchy(rows)
    y = np.arange(rows) % 2
    apart = x[y == 0].max() < x[y == 1].min() or x[y == 1].max() < x[y == 0].min()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        RegressioneLogistica().fit(x[:, None], y)
    assert [w.category for w in caught] == [SeparazioneWarning] * int(apart)


def test_too_few_iterations_warn():
    with pytest.warns(ConvergenceWarning, match="convergenza"):
        RegressioneLogistica(max_iter=2).fit(*dati.logistici(100, 2, 0))


@pytest.mark.parametrize("model", [RegressioneLineare, RegressioneLogistica])
@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        ([[1], [np.nan], [3]], [0, 1, 0], "X contiene valori mancanti"),
        ([[1], [np.inf], [3]], [0, 1, 0], "X contiene valori mancanti"),
        ([[1], [2], [3]], [0, np.nan, 1], "y contiene valori mancanti"),
        ([[1], [2], [3]], [0, 1], "X ha 3 righe, ma y ha 2"),
    ],
)
def test_bad_input_is_named(model, x, y, message):
    with pytest.raises(ValueError, match=message):
        model().fit(x, y)


def test_one_class_is_refused():
    with pytest.raises(ValueError, match="solo 1 classe"):
        RegressioneLogistica().fit([[1], [2]], [1, 1])
