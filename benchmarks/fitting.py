"""The references against the fastest solver of scikit-learn and statsmodels.

A rival counts if its weights are within 1e-6 of the optimum, relative to the largest. Each
iterative one is given the loosest tolerance that gets there.

usage: python benchmarks/fitting.py [SEED]
"""

import sys
import time
import warnings

import numpy as np
import statsmodels.api as sm
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from corso import dati
from regressione import CAIM, VWLR, RegressioneLineare, RegressioneLogistica

SIZES = [(200, 2), (200, 20), (2000, 200), (10_000, 20), (10_000, 200), (100_000, 2)]
SIZES += [(100_000, 20), (100_000, 50), (100_000, 200), (10**6, 2), (10**6, 20), (10**6, 50)]
SIZES += [(10**6, 200)]
TOLERANCES = [1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9, 1e-10]
# On more values than this statsmodels, always far behind, takes minutes.
STATSMODELS_LIMIT = 10**7


def seconds(fit):
    """The best of at least two runs, and of as many as half a second allows."""
    times = []
    while len(times) < 2 or sum(times) < 0.5:
        start = time.perf_counter()
        fit()
        times.append(time.perf_counter() - start)
    return min(times)


def weights(model, x, y):
    return np.r_[model.fit(x, y).intercept_, model.coef_.ravel()]


def compare(ours, rivals, exact):
    """`rivals` maps a name to its fits, loosest first."""

    def accurate(fit):
        return np.abs(fit() - exact).max() <= 1e-6 * np.abs(exact).max()

    assert accurate(ours)
    usable = {name: next(filter(accurate, fits), None) for name, fits in rivals.items()}
    times = {name: seconds(fit) for name, fit in usable.items() if fit}
    best, mine = min(times, key=times.get), seconds(ours)
    return f"{1000 * mine:.3g} | {times[best] / mine:.1f}x {best}"


def iterative(make, x, y):
    return [lambda tol=tol: weights(make(tol), x, y) for tol in TOLERANCES]


def logistic_rivals(x, y):
    def fit(solver, tol):
        return weights(LogisticRegression(C=np.inf, solver=solver, tol=tol, max_iter=3000), x, y)

    return {
        solver: [lambda solver=solver, tol=tol: fit(solver, tol) for tol in TOLERANCES]
        for solver in ("lbfgs", "newton-cholesky", "newton-cg")
    }


def row(rows, columns, rng):
    """Mildly correlated columns, off centre and on similar scales: kind to every solver."""
    x = rng.normal(size=(rows, columns))
    x += 0.5 * rng.normal(size=(rows, 1)) + rng.uniform(-0.5, 0.5, columns)
    scores = 0.5 + x @ rng.normal(size=columns) / np.sqrt(columns)
    y, labels = scores + rng.normal(size=rows), (scores + rng.logistic(size=rows) > 0).astype(int)
    linear = {
        "Ridge": [lambda: weights(Ridge(0, solver="cholesky"), x, y)],
        "lsqr": iterative(lambda tol: Ridge(0, solver="lsqr", tol=tol), x, y),
    }
    logistic = logistic_rivals(x, labels)
    if x.size <= STATSMODELS_LIMIT:
        X = sm.add_constant(x)
        linear["lstsq"] = [lambda: weights(LinearRegression(), x, y)]
        linear["OLS"] = [lambda: sm.OLS(y, X).fit().params]
        logistic["Logit"] = [lambda: sm.Logit(labels, X).fit(disp=0).params]
    exact = logistic["newton-cholesky"][-1]()
    return (
        compare(lambda: weights(RegressioneLineare(), x, y), linear, linear["Ridge"][0]()),
        compare(lambda: weights(RegressioneLogistica(), x, labels), logistic, exact),
    )


def adult():
    """The rival gets the same CAIM cuts, one-hot coding and the same penalty."""
    x, y = dati.carica("adult")
    numeric = list(x.select_dtypes("number"))
    cut = make_column_transformer((CAIM(), numeric), remainder="passthrough")
    cut.set_output(transform="pandas")
    exact = VWLR(tol=1e-12).fit(x, y).predict_proba(x)
    times = {"VWLR": seconds(lambda: VWLR().fit(x, y))}
    for solver in ("newton-cholesky", "newton-cg"):
        for tol in TOLERANCES:
            model = LogisticRegression(C=1000, solver=solver, tol=tol)
            pipeline = make_pipeline(cut, OneHotEncoder(), model).fit(x, y)
            if np.abs(pipeline.predict_proba(x) - exact).max() < 1e-5:
                times[solver] = seconds(lambda pipeline=pipeline: pipeline.fit(x, y))
                break
    print({name: f"{1000 * t:.0f} ms, {t / times['VWLR']:.1f}x" for name, t in times.items()})


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    rng = np.random.default_rng(int(sys.argv[1]) if sys.argv[1:] else 0)
    print("| Rows | Columns | Linear, ms | Speed-up over | Logistic, ms | Speed-up over |")
    print("|--:|--:|--:|:--|--:|:--|")
    for rows, columns in SIZES:
        print(f"| {rows:,} | {columns} |", " | ".join(row(rows, columns, rng)), "|", flush=True)
    adult()
