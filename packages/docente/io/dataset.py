"""A user's CSV as attributes and classes."""

import re
import unicodedata
from collections import Counter
from pathlib import Path

import pandas as pd

from .. import UserError
from . import tables

MISSING = {"", "na", "n/a", "nan", "<na>", "null", "?", "#n/d", "#n/a", "n.d.", "n/d", "-"}
TARGETS = {"class", "classe"}
MOST_CLASSES, MOST_ROWS, MOST_COLUMNS = 30, 200_000, 200
NUMBER = {
    ".": r"[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:[, ]\d{3})+)(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?",
    ",": r"[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:[. ]\d{3})+)(?:,\d*)?|,\d+)(?:[eE][+-]?\d+)?",
}


def load(path: Path, target: str | None) -> tuple[pd.DataFrame, pd.Series]:
    """The class is the column `target`, or the one named class or classe, or the last."""
    table, separator = _table(path)
    wanted = {target.strip().casefold()} if target else TARGETS
    named = [name for name in table if name.casefold() in wanted]
    if target and not named:
        raise UserError(f"In {path} manca la colonna «{target}». Ci sono: {', '.join(table)}.")
    classes = table.pop(named[0] if named else table.columns[-1])
    if classes.isna().any():
        line = classes.isna().idxmax()
        raise UserError(f"{path}, riga {line}: manca la classe (colonna «{classes.name}»).")
    classes = classes.str.casefold()
    counts = classes.value_counts()
    if not 2 <= len(counts) <= MOST_CLASSES:
        raise UserError(
            f"La colonna «{classes.name}» ha {len(counts)} valori diversi, ma le classi devono "
            f"essere da 2 a {MOST_CLASSES}. Indica la colonna giusta con --classe."
        )
    if counts.iloc[1] < 10:
        raise UserError("Per una convalida a 10 parti servono due classi con almeno 10 righe.")
    typed = table.apply(_typed, usual_mark="," if separator == ";" else ".")
    return typed.reset_index(drop=True), classes.reset_index(drop=True)


def _table(path: Path) -> tuple[pd.DataFrame, str]:
    rows, separator = tables.read(path)
    filled = [sum(bool(cell.strip()) for cell in row) for _, row in rows]
    # pandas and R leave the column of row numbers without a name.
    named = [count + (not row[0].strip()) for count, (_, row) in zip(filled, rows, strict=True)]
    usual = Counter(named).most_common(1)[0][0]
    # Titles above the header and notes under the data fill fewer cells than a row does.
    first = next(
        i for i, count in enumerate(named) if count >= usual and filled[i] >= min(usual, 2)
    )
    last = max((i for i, count in enumerate(filled) if count > 1), default=-1)
    if usual < 2 or last <= first:
        raise UserError(f"{path} deve avere un'intestazione, dei dati e almeno due colonne.")
    (_, header), *body = rows[first : last + 1]
    if len(body) > MOST_ROWS or len(header) > MOST_COLUMNS:
        raise UserError(f"{path} supera il limite di {MOST_ROWS} righe o {MOST_COLUMNS} colonne.")
    names = [_tidy(name) for name in header]
    if sum(bool(re.fullmatch(r"-?\d+[.,]\d+", name)) for name in names) > 1:
        raise UserError(f"In {path} manca l'intestazione: la prima riga contiene già dei dati.")
    cells = {}
    for line, row in body:
        if any(map(str.strip, row[len(names) :])):
            raise UserError(f"{path}, riga {line}: ci sono più celle che nell'intestazione.")
        if row != header:
            cells[line] = ([_tidy(cell) for cell in row] + [""] * len(names))[: len(names)]
    table = pd.DataFrame.from_dict(cells, orient="index", columns=names)
    table = table.loc[:, ~table.columns.str.fullmatch(r"|Unnamed: \d+")]
    if table.shape[1] < 2:
        raise UserError(f"{path} deve avere almeno due colonne con un nome.")
    if table.columns.has_duplicates:
        name = table.columns[table.columns.duplicated()][0]
        raise UserError(f"In {path} due colonne si chiamano «{name}».")
    return table.mask(table.map(str.casefold).isin(MISSING)), separator


def _tidy(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).replace("−", "-").strip()


def _typed(column: pd.Series, usual_mark: str) -> pd.Series:
    """Numbers if the column holds numbers, categories if it holds words."""
    known = column.dropna().astype(str).str.strip("€$£% ")
    matches = {mark: known.str.fullmatch(pattern) for mark, pattern in NUMBER.items()}
    mark = max(NUMBER, key=lambda mark: (matches[mark].sum(), mark == usual_mark))
    if matches[mark].all():
        plain = known.str.replace(rf"[^\deE+\-{mark}]", "", regex=True).str.replace(",", ".")
        return plain.astype(float).reindex(column.index)
    if known.str.fullmatch(r"[(+-]?[\d., ]+[)-]?").mean() > 0.9 and known.nunique() > 10:
        line = matches[mark].idxmin()
        raise UserError(
            f"Riga {line}, colonna «{column.name}»: «{column[line]}» non è un numero scritto come "
            "gli altri. Correggilo, o lascia vuota la cella."
        )
    return column.str.casefold()
