"""`docente esperimento`"""

from functools import partial
from pathlib import Path

from corso import dati as shipped
from regressione import experiment, tuning

from .. import UserError
from ..io import dataset, files, tables, terminal


def run(output: Path, seme: int, dati: Path | None, classe: str | None) -> None:
    if not 0 <= seme < 2**32:
        raise UserError(f"Il seme deve essere un intero tra 0 e {2**32 - 1}.")
    follow = partial(terminal.progress, label="Convalida")
    if dati:
        x, y = dataset.load(dati, classe)
        terminal.say(
            f"Righe: {len(x)}. Classe: «{y.name}». Attributi: {x.shape[1]}, di cui categorici:"
        )
        terminal.say(", ".join(x.select_dtypes(exclude="number")) or "nessuno")
        if not tuning.pairs_fit(x):
            terminal.say("«VWLR coppie» è escluso: le coppie di attributi sono troppe.")
        table = experiment.cross_validate({dati.stem: (x, y)}, seme, follow)
    else:
        sets = {
            name: shipped.carica(name)
            for name in experiment.PAPER.index.drop(experiment.UNAVAILABLE)
        }
        table = experiment.beside_the_paper(experiment.cross_validate(sets, seme, follow))
    table = table.reset_index()
    shown = table.filter(regex="^(?!parte_)").round(3).astype(object).fillna("").astype(str)
    terminal.print_table(list(shown), shown.to_numpy().tolist())
    table["dati"] = table["dati"].map(tables.as_text)
    files.write(output, table.to_csv(index=False, float_format="%.5f", lineterminator="\n"))
    terminal.say(f"\nTabella, con l'accuratezza di ogni parte: {output}")
