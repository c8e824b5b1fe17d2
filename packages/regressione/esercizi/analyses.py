"""The exercises that put the earlier ones to work on a real table."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray as Array

from .. import algebra, linear
from . import derivations, least_squares, likelihood, values


def misura_migliore(x: Array, y: Array, x_test: Array, y_test: Array) -> tuple[Any, ...]:
    thresholds, risks = np.transpose([least_squares.soglia_migliore(each, y) for each in x.T])
    best = risks.argmin()
    return best, risks[best], np.mean((x_test[:, best] > thresholds[best]) != y_test)


def risparmio_annuo(auto: pd.DataFrame) -> tuple[float, ...]:
    litres, both = 100 / auto["km per litro"], auto[["anno", "peso"]]
    alone, adjusted = (linear.RegressioneLineare().fit(x, litres) for x in (auto[["anno"]], both))
    return -alone.coef_[0], -adjusted.coef_[0], adjusted.errori_standard(both, litres)[1]


def prevedi_km(auto: pd.DataFrame, nuove: pd.DataFrame) -> Array:
    model = linear.RegressioneLineare().fit(auto[list(nuove)], np.log(auto["km per litro"]))
    return np.exp(model.predict(nuove))


def profilo(massa: Array, maschio: Array) -> tuple[float, float]:
    intercept, slope = likelihood.logistica(massa[:, None], maschio)
    return np.exp(100 * slope), -intercept / slope


def quante_misure(x: Array, y: Array, x_test: Array, y_test: Array) -> tuple[int, list[int]]:
    errors: list[int] = []
    for k in range(1, x.shape[1] + 1):
        w = likelihood.logistica(x[:, :k], y)
        if np.array_equal(algebra.product(x[:, :k], w) > 0, y):
            break
        errors.append(np.sum((algebra.product(x_test[:, :k], w) > 0) != y_test))
    return k, errors


def diagnosi(x: Array, y: Array, nuovi: Array, c: float) -> tuple[Array, Array]:
    seen, new = ((each - x.mean(axis=0)) / x.std(axis=0) for each in (x, nuovi))
    prob = likelihood.sigmoide(algebra.product(new, likelihood.logistica(seen, y, 1)))
    return prob, c * prob > 1 - prob


def _test_loss(x: Array, y: Array, x_test: Array, y_test: Array) -> float:
    w = likelihood.logistica(x, y, 1)
    return likelihood.perdita(least_squares.matrice_disegno(x_test), y_test, w) / len(y_test)


def confronta_codifiche(
    colonna: Array, y: Array, colonna_test: Array, y_test: Array, ordine: list[str]
) -> list[float]:
    codings: list[Any] = [
        lambda each: np.c_[values.codifica_intera(each, sorted(ordine))],
        lambda each: np.c_[values.codifica_intera(each, ordine)],
        lambda each: values.codifica_indicatori(each, ordine),
    ]
    return [_test_loss(code(colonna), y, code(colonna_test), y_test) for code in codings]


def _indicators(x: Array, sizes: Any) -> Array:
    return np.hstack([np.eye(size)[column] for column, size in zip(x.T, sizes, strict=True)])


def escursioni(x: Array, y: Array, lam: float) -> list[float]:
    codes = np.transpose([np.unique(column, return_inverse=True)[1] for column in x.T])
    sizes = codes.max(axis=0) + 1
    w = likelihood.logistica(_indicators(codes, sizes), y, lam)
    return [np.ptp(block) for block in np.split(w[1:], sizes.cumsum()[:-1])]


def verdetti(risultati: pd.DataFrame, a: str, b: str) -> tuple[list[str], list[str]]:
    parts = risultati.set_index(["modello", "dati"]).filter(like="parte_")
    gaps = (parts.loc[a] - parts.loc[b]).dropna(how="all")
    margin = 2 * gaps.apply(lambda row: derivations.errore_corretto(row.dropna(), 0.1), axis=1)
    return list(gaps.index[gaps.mean(axis=1) > margin]), list(
        gaps.index[gaps.mean(axis=1) < -margin]
    )


def coppia_migliore(x: Array, y: Array, x_test: Array, y_test: Array, taglie: list[int]) -> Any:
    def loss(*pair: int) -> float:
        def coded(rows: Array) -> Array:
            sizes = [taglie[j] for j in pair]
            joint = [values.indicatori_coppie(rows[:, pair], sizes)] if pair else []
            return np.hstack([_indicators(rows, taglie), *joint])

        return _test_loss(coded(x), y, coded(x_test), y_test)

    losses = {pair: loss(*pair) for pair in combinations(range(len(taglie)), 2)}
    return *min(losses, key=losses.__getitem__), loss(), min(losses.values())
