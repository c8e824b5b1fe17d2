"""The references of lesson 10, and the customers that students never see."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from pandas import DataFrame as Table
from scipy.special import expit, logit

from .likelihood import Array, logistica

Model = Callable[[Table, Array, Table], Array]


@cache
def clienti_nuovi() -> tuple[Table, Array]:
    """Before the call, when nobody knows how long it will last. Credits: corso/dati/README.md."""
    table = pd.read_csv(Path(__file__).with_name("banca.csv.gz"))
    table.insert(list(table).index("campaign"), "duration", np.nan)
    return table.drop(columns="deposit"), np.array(table["deposit"] == "yes", dtype=int)


def pulisci(tabella: Table) -> Table:
    known = tabella.drop(columns="duration").replace("unknown", np.nan)
    return known.assign(pdays=known["pdays"].where(known["pdays"] >= 0))


def codifica(tabella: Table, nuovi: Table) -> tuple[Array, Array]:
    both = pd.concat([tabella, nuovi], ignore_index=True)
    columns = []
    for name, seen in tabella.items():
        if pd.api.types.is_numeric_dtype(seen):
            columns.append(((both[name] - seen.mean()) / (seen.std() or 1)).fillna(0))
        else:
            columns += [both[name] == value for value in seen.dropna().unique()]
        columns += [both[name].isna()] * bool(seen.isna().any())
    x = np.column_stack(columns).astype(float)
    return x[: len(tabella)], x[len(tabella) :]


def prevedi_lr(tabella: Table, y: Array, nuovi: Table, lam: float) -> Array:
    x, new = codifica(tabella, nuovi)
    w = logistica(x, np.asarray(y), lam)
    return expit(w[0] + new @ w[1:])


def prevedi_vwlr(tabella: Table, y: Array, nuovi: Table, lam: float) -> Array:
    cuts = {
        name: [-np.inf, *column.quantile([0.2, 0.4, 0.6, 0.8]).dropna().unique(), np.inf]
        for name, column in tabella.select_dtypes("number").items()
    }

    def banded(rows: Table) -> Table:
        return rows.assign(**{name: pd.cut(rows[name], cuts[name]) for name in cuts})

    return prevedi_lr(banded(tabella), y, banded(nuovi), lam)


def convalida(modello: Model, tabella: Table, y: Array, parti: Array) -> Array:
    found = np.empty(len(y))
    for part in np.unique(parti):
        out = parti == part
        found[out] = modello(tabella[~out], y[~out], tabella[out])
    return found


def effetto(modello: Model, tabella: Table, y: Array, colonna: str, a: object, b: object) -> float:
    before, after = (modello(tabella, y, tabella.assign(**{colonna: each})) for each in (a, b))
    return float(np.mean(logit(after) - logit(before)))


def procedura(tabella: Table, y: Array, nuovi: Table) -> Array:
    return prevedi_lr(pulisci(tabella), y, pulisci(nuovi), 5)
