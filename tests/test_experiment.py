"""The paper's experiment, and a user's own file."""

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from numpy.testing import assert_allclose
from support import docente

from corso import dati
from docente import UserError
from docente.io import dataset
from regressione import LR, VWLR, experiment


def own_table():
    x, y = dati.logistici(80, 2, 0)
    table = pd.DataFrame(
        {"età": (1500 * x[:, 0]).round(2), "città": np.where(x[:, 1] > 0.5, "forlì", "cantù")}
    )
    table.loc[3, "età"] = np.nan
    return table.assign(esito=np.where(y, "sì", "no"))


@pytest.fixture
def only_folds(monkeypatch):
    """Every fold tunes every model, so a test runs those that it needs."""

    def keep(choose):
        every = experiment.folds
        monkeypatch.setattr(experiment, "folds", lambda y, seed: choose(every(y, seed)))

    return keep


def test_the_shipped_table_is_what_the_command_computes(only_folds):
    only_folds(lambda folds: folds[:3])
    with parallel_config("sequential"):
        fresh = experiment.cross_validate({"breast-w": dati.carica("breast-w")}, seed=0)
    fresh, shipped = fresh.filter(like="parte_"), dati.esperimento().set_index(["dati", "modello"])
    pd.testing.assert_frame_equal(fresh, shipped.loc[fresh.index, fresh.columns], atol=1e-5)
    parts = shipped.filter(like="parte_")
    assert_allclose(shipped.accuratezza, parts.mean(axis=1), atol=1e-5)
    assert_allclose(shipped.errore_standard, experiment.standard_error(parts), atol=1e-5)


@pytest.mark.parametrize(("rows", "repeats"), [(80, 3), (1000, 1)])
def test_each_row_is_tested_once_a_repeat(rows, repeats):
    folds = experiment.folds(np.arange(rows) % 2, seed=0)
    assert len(folds) == 10 * repeats
    assert set(np.bincount(np.concatenate([test for _, test in folds]))) == {repeats}
    assert all(sorted([*train, *test]) == list(range(rows)) for train, test in folds)


def test_the_automatic_variant_is_within_a_point_of_boosting():
    table = dati.esperimento().pivot(index="dati", columns="modello", values="accuratezza")
    gaps = (table["Gradient boosting"] - table["VWLR automatica"]).dropna()
    assert len(gaps) == 7 and gaps.max() <= 0.01


@pytest.mark.parametrize(
    ("options", "above"),
    [
        ({}, ""),
        ({"sep": ";", "decimal": ",", "encoding": "cp1252"}, ""),
        ({"sep": ";", "decimal": ",", "encoding": "utf-8-sig"}, "Dati, gennaio;;\r\n;;\r\n"),
        ({"sep": "\t", "encoding": "utf-16", "na_rep": "NA"}, "Titolo\n\n"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, options, above):
    table, path = own_table(), tmp_path / "miei.csv"
    path.write_text(above + table.to_csv(index=False, **options), options.get("encoding", "utf-8"))
    x, y = dataset.load(path, None)
    pd.testing.assert_frame_equal(x.assign(esito=y), table, check_dtype=False)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            lambda t: t.assign(età=t.età.astype(object).mask(t.index == 5, "circa 7")),
            "Riga 7, colonna «età»",
        ),
        (lambda t: t.assign(esito=t.esito.mask(t.index == 5)), "riga 7: manca la classe"),
        (lambda t: t[["esito", "età"]].dropna(), "--classe"),
        (lambda t: t[:12], "almeno 10 righe"),
        (lambda t: t[["esito"]], "almeno due colonne"),
    ],
)
def test_a_bad_file_is_told_why(tmp_path, change, message):
    change(own_table()).to_csv(tmp_path / "miei.csv", index=False)
    with pytest.raises(UserError, match=message):
        dataset.load(tmp_path / "miei.csv", None)


@pytest.mark.filterwarnings("error")
def test_the_command_on_ones_own_file(tmp_path, only_folds, capfd):
    only_folds(lambda folds: folds[:4])
    own_table().to_csv(tmp_path / "miei.csv", index=False, sep=";", decimal=",")
    docente(tmp_path, "esperimento", "--dati", "miei.csv", "--seme", "3", "-o", "fuori.csv")
    assert "Warning:" not in capfd.readouterr().err
    table = pd.read_csv(tmp_path / "fuori.csv")
    assert list(table.modello[:3]) == ["LR", "VWLR", "DCLR"] and set(table.dati) == {"miei"}
    assert table.accuratezza.between(0.5, 1).all()


@pytest.mark.parametrize("gaps", [0, 50])
def test_the_row_numbers_of_to_csv_are_not_data(tmp_path, gaps):
    table = own_table()
    table.loc[:gaps, "età"] = np.nan
    table.to_csv(tmp_path / "miei.csv")
    x, y = dataset.load(tmp_path / "miei.csv", None)
    pd.testing.assert_frame_equal(x.assign(esito=y), table, check_dtype=False)


def test_a_nearly_empty_column_is_no_obstacle(only_folds):
    only_folds(lambda folds: sorted(folds[:10], key=lambda fold: 7 in fold[0])[:2])
    table = own_table().assign(rara=np.nan, nota=None)
    table.loc[7, ["rara", "nota"]] = 1.5, "unica"
    with parallel_config("sequential"):
        found = experiment.cross_validate({"miei": (table.drop(columns="esito"), table.esito)}, 0)
    assert found.accuratezza.between(0.5, 1).all()


@pytest.mark.parametrize("model", [LR(), VWLR()])
def test_numbers_beside_pd_na_stay_numbers(model):
    table = own_table()
    objects = table[["età"]].astype(object).where(table[["età"]].notna(), pd.NA)
    expected = model.fit(table[["età"]], table.esito).predict_proba(table[["età"]] + 1)
    found = model.fit(objects, table.esito).predict_proba(objects + 1)
    assert_allclose(found, expected)
