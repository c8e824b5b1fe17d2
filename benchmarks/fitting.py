"""The references against the fastest solver of scikit-learn, and against statsmodels.

A rival counts if its weights are within 1e-6 of the optimum, relative to the largest. Each
iterative one is given the loosest tolerance that gets there. Times are CPU time on one thread,
the median of rounds in which the fits take turns.

usage: python benchmarks/fitting.py [SEED [ROWSxCOLUMNS ...]]
"""

import sys
import time
import warnings
from functools import partial

import numpy as np
import statsmodels.api as sm
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from threadpoolctl import threadpool_limits

from corso import dati
from regressione import CAIM, VWLR, RegressioneLineare, RegressioneLogistica

SIZES = [(200, 2), (200, 20), (2000, 200), (10_000, 20), (10_000, 200), (100_000, 2)]
SIZES += [(100_000, 20), (100_000, 50), (100_000, 200), (10**6, 2), (10**6, 20), (10**6, 50)]
SIZES += [(10**6, 200)]
TOLERANCES = [1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9, 1e-10]
# On more values than this the rivals that suit small data, by then far behind, take minutes.
FEW_VALUES = 2 * 10**6
ROUNDS, SECONDS_A_TURN = 5, 0.03


def turn(fit):
    start, runs = time.process_time(), 0
    while (spent := time.process_time() - start) < SECONDS_A_TURN:
        fit()
        runs += 1
    return spent / runs


def seconds(fits):
    rounds = [[turn(fit) for fit in fits.values()] for _ in range(ROUNDS)]
    return dict(zip(fits, np.median(rounds, axis=0), strict=True))


def weights(model, x, y):
    return np.r_[model.fit(x, y).intercept_, model.coef_.ravel()]


def compare(ours, rivals, exact):
    """`rivals` maps a name to its fits, loosest first."""

    def accurate(fit):
        return np.abs(fit() - exact).max() <= 1e-6 * np.abs(exact).max()

    assert accurate(ours)
    usable = {name: next(filter(accurate, fits), None) for name, fits in rivals.items()}
    times = seconds({"ours": ours} | {name: fit for name, fit in usable.items() if fit})
    mine, other = times.pop("ours"), times.pop("statsmodels", None)
    best = min(times, key=times.get)
    cells = [f"{times[best] / mine:.1f}x {best}", f"{other / mine:.1f}x" if other else ""]
    return " | ".join([f"{float(f'{1000 * mine:.3g}'):,g}", *cells])


def iterative(make, solvers, x, y):
    def fit(solver, tol):
        return weights(make(solver=solver, tol=tol), x, y)

    return {solver: [partial(fit, solver, tol) for tol in TOLERANCES] for solver in solvers}


def row(rows, columns, rng):
    """Mildly correlated columns, off centre and on similar scales: kind to every solver."""
    x = rng.normal(size=(rows, columns))
    x += 0.5 * rng.normal(size=(rows, 1)) + rng.uniform(-0.5, 0.5, columns)
    scores = 0.5 + x @ rng.normal(size=columns) / np.sqrt(columns)
    y, labels = scores + rng.normal(size=rows), (scores + rng.logistic(size=rows) > 0).astype(int)
    linear = {"cholesky": [lambda: weights(Ridge(0, solver="cholesky"), x, y)]}
    linear |= iterative(partial(Ridge, 0), ["lsqr", "sparse_cg"], x, y)
    unpenalised = partial(LogisticRegression, C=np.inf, max_iter=3000)
    logistic = iterative(unpenalised, ["lbfgs", "newton-cholesky", "newton-cg"], x, labels)
    if x.size <= FEW_VALUES:
        X = sm.add_constant(x)
        linear["lstsq"] = [lambda: weights(LinearRegression(), x, y)]
        linear["statsmodels"] = [lambda: sm.OLS(y, X).fit().params]
        logistic |= iterative(partial(unpenalised, C=1e12), ["liblinear"], x, labels)
        logistic["statsmodels"] = [lambda: sm.Logit(labels, X).fit(disp=0).params]
    exact = logistic["newton-cholesky"][-1]()
    return (
        compare(lambda: weights(RegressioneLineare(), x, y), linear, linear["cholesky"][0]()),
        compare(lambda: weights(RegressioneLogistica(), x, labels), logistic, exact),
    )


def adult():
    """The rival gets the same CAIM cuts, one-hot coding and the same penalty."""
    x, y = dati.carica("adult")
    numeric = list(x.select_dtypes("number"))
    cut = make_column_transformer((CAIM(), numeric), remainder="passthrough")
    cut.set_output(transform="pandas")
    exact = VWLR(tol=1e-12).fit(x, y).predict_proba(x)
    fits = {"VWLR": lambda: VWLR().fit(x, y)}
    for solver in ("newton-cholesky", "newton-cg"):
        for tol in TOLERANCES:
            model = LogisticRegression(C=1000, solver=solver, tol=tol)
            pipeline = make_pipeline(cut, OneHotEncoder(), model).fit(x, y)
            if np.abs(pipeline.predict_proba(x) - exact).max() < 1e-5:
                fits[solver] = partial(pipeline.fit, x, y)
                break
    times = seconds(fits)
    print({name: f"{1000 * t:.0f} ms, {t / times['VWLR']:.1f}x" for name, t in times.items()})


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    threadpool_limits(1)
    seed = int(sys.argv[1]) if sys.argv[1:] else 0
    chosen = [tuple(map(int, size.split("x"))) for size in sys.argv[2:]]
    over = "Over scikit-learn | Over statsmodels"
    print(f"| Rows | Columns | Linear, ms | {over} | Logistic, ms | {over} |")
    print("|--:|--:|--:|:--|--:|--:|:--|--:|")
    for rows, columns in chosen or SIZES:
        cells = row(rows, columns, np.random.default_rng(seed))
        print(f"| {rows:,} | {columns} |", " | ".join(cells), "|", flush=True)
    if not chosen:
        adult()
