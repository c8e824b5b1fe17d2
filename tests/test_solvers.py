"""The solvers' short cuts must not cost digits, nor hide bad data."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import linalg

from regressione import RegressioneLineare, RegressioneLogistica, algebra, linear

pytestmark = pytest.mark.filterwarnings("error")

# From NIST's Statistical Reference Datasets. Filip is pairs of y and x.
FILIP = """
0.8116 -6.860120914 0.9072 -4.324130045 0.9052 -4.358625055 0.9039 -4.358426747 0.8053 -6.955852379
0.8377 -6.661145254 0.8667 -6.355462942 0.8809 -6.118102026 0.7975 -7.115148017 0.8162 -6.815308569
0.8515 -6.519993057 0.8766 -6.204119983 0.8885 -5.853871964 0.8859 -6.109523091 0.8959 -5.79832982
0.8913 -5.482672118 0.8959 -5.171791386 0.8971 -4.851705903 0.9021 -4.517126416 0.909 -4.143573228
0.9139 -3.709075441 0.9199 -3.499489089 0.8692 -6.300769497 0.8872 -5.953504836 0.89 -5.642065153
0.891 -5.031376979 0.8977 -4.680685696 0.9035 -4.329846955 0.9078 -3.928486195 0.7675 -8.56735134
0.7705 -8.363211311 0.7713 -8.107682739 0.7736 -7.823908741 0.7775 -7.522878745 0.7841 -7.218819279
0.7971 -6.920818754 0.8329 -6.628932138 0.8641 -6.323946875 0.8804 -5.991399828 0.7668 -8.781464495
0.7633 -8.663140179 0.7678 -8.473531488 0.7697 -8.247337057 0.77 -7.971428747 0.7749 -7.676129393
0.7796 -7.352812702 0.7897 -7.072065318 0.8131 -6.774174009 0.8498 -6.478861916 0.8741 -6.159517513
0.8061 -6.835647144 0.846 -6.53165267 0.8751 -6.224098421 0.8856 -5.910094889 0.8919 -5.598599459
0.8934 -5.290645224 0.894 -4.974284616 0.8957 -4.64454848 0.9047 -4.290560426 0.9129 -3.885055584
0.9209 -3.408378962 0.9219 -3.13200249 0.7739 -8.726767166 0.7681 -8.66695597 0.7665 -8.511026475
0.7703 -8.165388579 0.7702 -7.886056648 0.7761 -7.588043762 0.7809 -7.283412422 0.7961 -6.995678626
0.8253 -6.691862621 0.8602 -6.392544977 0.8809 -6.067374056 0.8301 -6.684029655 0.8664 -6.378719832
0.8834 -6.065855188 0.8898 -5.752272167 0.8964 -5.132414673 0.8963 -4.811352704 0.9074 -4.098269308
0.9119 -3.66174277 0.9228 -3.2644011
"""
FILIP_CERTIFIED = """
-1467.48961422980 -2772.17959193342 -2316.37108160893 -1127.97394098372 -354.478233703349
-75.1242017393757 -10.8753180355343 -1.06221498588947 -0.670191154593408e-1 -0.246781078275479e-2
-0.402962525080404e-4
"""
WAMPLER4 = """
75901 -204794 204863 -204436 253665 -200894 214131 -185192 221249 -138370 315911 -27644 455253
197434 783995 608816 1370781 1303798 2205519 2408860 3444321
"""


def numbers(text):
    return np.array(text.split(), float)


def nist(name):
    """The design with its column of ones, the response and the certified weights."""
    if name == "Filip":
        y, x = numbers(FILIP).reshape(-1, 2).T
        return np.vander(x, 11, increasing=True), y, numbers(FILIP_CERTIFIED)
    design = np.vander(np.arange(21.0), 6, increasing=True)
    exact = 0.1 ** np.arange(6) if name == "Wampler2" else np.ones(6)
    noise = {"Wampler3": 0.01, "Wampler4": 1, "Wampler5": 100}.get(name, 0)
    return design, design @ exact + noise * (numbers(WAMPLER4) - design.sum(axis=1)), exact


def weights(model):
    return np.r_[model.intercept_, model.coef_]


def by_qr(design, y):
    q, r = np.linalg.qr(design)
    return linalg.solve_triangular(r, q.T @ y)


def wide(seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(2500, linear.MANY_COLUMNS))
    return x, 1 + x @ rng.normal(size=x.shape[1]) + rng.normal(size=len(x)), rng


@pytest.mark.parametrize("name", ["Filip", *(f"Wampler{number}" for number in range(1, 6))])
def test_within_a_digit_of_qr_on_nists_sets(name):
    design, y, exact = nist(name)
    ours = weights(RegressioneLineare().fit(design[:, 1:], y))
    assert np.abs(ours / exact - 1).max() <= 10 * np.abs(by_qr(design, y) / exact - 1).max()


@pytest.mark.parametrize("shared", [0, 1, 5])
@pytest.mark.parametrize("penalty", [0, 30])
@pytest.mark.parametrize("weighted", [False, True])
def test_single_precision_is_refined_to_double(shared, penalty, weighted, monkeypatch):
    x, y, rng = wide()
    x += shared * rng.normal(size=(len(x), 1))
    omega = rng.uniform(0, 3, len(x)) if weighted else np.ones(len(x))
    design = np.c_[np.ones(len(x)), x] * np.sqrt(omega[:, None])
    ridge = np.sqrt(algebra.ridge_matrix(x.shape[1], penalty))
    exact = by_qr(np.r_[design, ridge], np.r_[y * np.sqrt(omega), np.zeros(len(ridge))])
    monkeypatch.delattr(algebra, "gram")
    model = RegressioneLineare(penalty).fit(x, y, omega if weighted else None)
    assert_allclose(weights(model), exact, rtol=0, atol=3e-11 * np.abs(exact).max())


@pytest.mark.parametrize("unit", [1e-60, 1e-23, 1e-21, 1e19, 1e60])
def test_units_beyond_single_precision_change_nothing(unit):
    x, y, _ = wide()
    plain = RegressioneLineare().fit(x, y).coef_
    assert_allclose(RegressioneLineare().fit(x * unit, y).coef_ * unit, plain, atol=1e-10)
    assert_allclose(RegressioneLineare().fit(x, y * unit).coef_ / unit, plain, atol=1e-10)


@pytest.mark.parametrize("seed", range(8))
def test_single_precision_does_not_hide_a_dependent_column(seed):
    x, y, rng = wide(seed)
    for column in np.full(len(x), rng.uniform()), rng.uniform() * x[:, 0] + x[:, 1]:
        assert RegressioneLineare().fit(np.c_[x, column], y).rank_ == x.shape[1]


def test_a_constant_response_on_many_columns():
    x, y, _ = wide()
    model = RegressioneLineare().fit(x, np.full_like(y, 3))
    assert_allclose(weights(model), np.r_[3, np.zeros(x.shape[1])], atol=1e-14)


@pytest.mark.parametrize("model", [RegressioneLineare, RegressioneLogistica])
@pytest.mark.parametrize("shape", [(50, 2), (300, linear.MANY_COLUMNS), (50_000, 2)])
@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_one_bad_value_is_named_at_any_size(model, shape, bad):
    x = np.random.default_rng(0).normal(size=shape)
    x[-1, -1] = bad
    with pytest.raises(ValueError, match="X contiene valori mancanti"):
        model().fit(x, np.arange(len(x)) % 2)


@pytest.mark.parametrize("labels", [(False, True), (0, 1), (-1, 1), (0, 2)])
def test_labels_keep_their_type(labels):
    y = np.array(labels)[[0, 1, 0, 1]]
    classes = RegressioneLogistica().fit(np.arange(4.0)[:, None], y).classes_
    assert (tuple(classes), classes.dtype) == (labels, y.dtype)


def test_a_fit_on_an_array_forgets_the_names_of_a_table():
    x, y, _ = wide()
    model = RegressioneLineare().fit(pd.DataFrame(x[:, :2], columns=["a", "b"]), y).fit(x, y)
    assert not hasattr(model, "feature_names_in_")
    assert model.n_features_in_ == x.shape[1]
