"""I dati delle lezioni. Autori e licenze sono nel file README.md di questa cartella."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

_FOLDER = Path(__file__).parent


def carica(nome: str) -> tuple[pd.DataFrame, pd.Series]:
    """Gli attributi e la risposta di un insieme di dati, per esempio `carica("wdbc")`."""
    files = {path.name.removesuffix(".csv.gz"): path for path in _FOLDER.glob("*.csv.gz")}
    if nome not in files:
        raise ValueError(f"Non conosco i dati «{nome}». Scegli tra: {', '.join(sorted(files))}.")
    table = _read(files[nome]).copy()
    return table.iloc[:, :-1], table.iloc[:, -1]


@cache
def _read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, keep_default_na=False, na_values=[""])


def auto() -> pd.DataFrame:
    """392 modelli di automobile, dal 1970 al 1982, in una sola tabella."""
    return pd.concat(carica("auto"), axis=1)


def laboratorio() -> tuple[np.ndarray, np.ndarray]:
    """I 220 punti del laboratorio di Gualandi: le covariate (220 × 2) e le classi 0 e 1."""
    rng = np.random.RandomState(13)
    clouds = [((2, 6), 0.8, 100), ((4, 3), 0.5, 100), ((10, 0), 0.5, 20)]
    x = [[rng.normal(mean, spread, count) for mean in centre] for centre, spread, count in clouds]
    return np.hstack(x).T, np.repeat([0, 1], [100, 120])


def tumori(*colonne: str) -> tuple[np.ndarray, np.ndarray]:
    """Le colonne scelte di `wdbc` (tutte, se non ne indichi) e la diagnosi: 1 se maligno."""
    table, diagnosis = carica("wdbc")
    x = table[list(colonne)] if colonne else table
    return x.to_numpy(copy=True), (diagnosis == "malignant").to_numpy(dtype=int)


def redditi() -> tuple[np.ndarray, np.ndarray]:
    """Le prime 2000 persone di `adult`: la fascia d'età (da 0 a 6) e 1 se il reddito è alto."""
    table, income = carica("adult")
    band = np.searchsorted([25, 32, 39, 46, 53, 60], table[["age"]][:2000].to_numpy())
    return band, (income[:2000] == ">50K").to_numpy(dtype=int)


def censimento(righe: slice) -> tuple[pd.DataFrame, np.ndarray]:
    """Persone di `adult`, con cinque attributi in fasce numerate, e 1 se il reddito è alto."""
    table, income = (part[righe] for part in carica("adult"))
    bands = {
        "età": np.searchsorted([25, 32, 39, 46, 53, 60], table["age"]),
        "studi": np.searchsorted([8, 9, 12, 13], table["education-num"]),
        "ore di lavoro": np.searchsorted([39, 40], table["hours-per-week"]),
        "coniugato": np.array(table["marital-status"] == "Married-civ-spouse", dtype=int),
        "sesso": np.array(table["sex"] == "Male", dtype=int),
    }
    return pd.DataFrame(bands), np.array(income == ">50K", dtype=int)


def studi(righe: slice) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """Da `adult`: il titolo di studio, 1 se il reddito è alto, e i titoli in ordine."""
    table, income = carica("adult")
    order = table.drop_duplicates("education-num").sort_values("education-num")["education"]
    rich = np.array(income[righe] == ">50K", dtype=int)
    return np.array(table["education"][righe], dtype=str), rich, order.tolist()


def asilo(N: int, seme: int) -> tuple[pd.DataFrame, np.ndarray]:
    """N domande ammissibili di `nursery`, con cinque attributi numerati, e 1 se sono urgenti."""
    table, outcome = carica("nursery")
    rows = np.random.default_rng(seme).choice(np.flatnonzero(outcome != "not_recom"), N, False)
    names = {"parents": "genitori", "has_nurs": "assistenza", "housing": "casa"}
    names |= {"social": "ambiente", "health": "salute"}
    codes = {new: pd.factorize(table[old].iloc[rows], sort=True)[0] for old, new in names.items()}
    return pd.DataFrame(codes), np.array(outcome.iloc[rows] == "spec_prior", dtype=int)


def banca(seme: int) -> tuple[pd.DataFrame, np.ndarray]:
    """2000 clienti di una banca, così come sono registrati, e 1 se hanno aperto un deposito."""
    table, deposit = carica("banca")
    rows = np.random.default_rng(seme).choice(len(table), 2000, replace=False)
    return table.iloc[rows].reset_index(drop=True), np.array(deposit[rows] == "yes", dtype=int)


def lineari(N: int, p: int, seme: int, uni: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """Covariate casuali N × p e una risposta lineare con rumore; `uni` aggiunge gli uni."""
    rng = np.random.default_rng(seme)
    x = rng.normal(0.5, 1, (N, p))
    return _padded(x, uni), 2 + x @ rng.uniform(-2, 2, p) + rng.normal(0, 0.5, N)


def logistici(N: int, p: int, seme: int, uni: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """Covariate casuali N × p e classi 0 e 1 estratte da un modello logistico."""
    rng = np.random.default_rng(seme)
    x = rng.normal(0.5, 1, (N, p))
    scores = 0.4 + (x - 0.5) @ rng.choice([-1.5, -1, 1, 1.5], p) / np.sqrt(p)
    return _padded(x, uni), (scores + rng.logistic(size=N) > 0).astype(int)


def _padded(x: np.ndarray, ones: bool) -> np.ndarray:
    return np.pad(x, ((0, 0), (int(ones), 0)), constant_values=1)


def onda(N: int, seme: int) -> tuple[np.ndarray, np.ndarray]:
    """N punti con x uniforme in [−1, 1] e y = sin(πx) più un rumore di deviazione standard 0.3."""
    rng = np.random.default_rng(seme)
    x = rng.uniform(-1, 1, N)
    return x, np.sin(np.pi * x) + rng.normal(0, 0.3, N)


def scacchiera(N: int, seme: int) -> tuple[np.ndarray, np.ndarray]:
    """Quattro nuvole attorno a (±1, ±1); la classe è 1 se i due segni sono diversi (XOR)."""
    rng = np.random.default_rng(seme)
    signs = np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]])[np.arange(N) % 4]
    return signs + rng.normal(0, 0.55, (N, 2)), (signs[:, 0] != signs[:, 1]).astype(int)


def esperimento() -> pd.DataFrame:
    """Le accuratezze in convalida incrociata: una riga per insieme di dati e modello."""
    return pd.read_csv(_FOLDER / "esperimento.csv")
