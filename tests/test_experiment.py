"""The paper's experiment, and a user's own file."""

import numpy as np
import pandas as pd
import pytest
from support import run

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


def test_the_shipped_table_is_what_the_command_computes():
    fresh = experiment.cross_validate({"breast-w": dati.carica("breast-w")}, seed=0)
    shipped = dati.esperimento().set_index(["dati", "modello"]).loc[fresh.index, fresh.columns]
    pd.testing.assert_frame_equal(fresh, shipped, atol=1e-5, check_names=False)


def test_the_best_variant_is_within_a_point_of_boosting():
    table = dati.esperimento().pivot(index="dati", columns="modello", values="accuratezza").dropna()
    gaps = table["Gradient boosting"] - table.filter(like="VWLR").max(axis=1)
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


def test_the_command_on_ones_own_file(tmp_path):
    own_table().to_csv(tmp_path / "miei.csv", index=False, sep=";", decimal=",")
    run(tmp_path, "docente", "esperimento", "--dati", "miei.csv", "--seme", "3", "-o", "fuori.csv")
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


def test_a_nearly_empty_column_is_no_obstacle():
    table = own_table().assign(rara=np.nan, nota=None)
    table.loc[7, ["rara", "nota"]] = 1.5, "unica"
    found = experiment.cross_validate({"miei": (table.drop(columns="esito"), table.esito)}, seed=0)
    assert found.accuratezza.between(0.5, 1).all()


@pytest.mark.parametrize("model", [LR(), VWLR()])
def test_numbers_beside_pd_na_stay_numbers(model):
    table = own_table()
    objects = table[["età"]].astype(object).where(table[["età"]].notna(), pd.NA)
    expected = model.fit(table[["età"]], table.esito).predict_proba(table[["età"]] + 1)
    found = model.fit(objects, table.esito).predict_proba(objects + 1)
    np.testing.assert_allclose(found, expected)
