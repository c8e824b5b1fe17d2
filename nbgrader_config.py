"""Configurazione del corso, letta sia da `docente` sia da `nbgrader`."""

from pathlib import Path

from docente import plugins

c = get_config()  # noqa: F821

c.Corso.titolo = "Regressione: dal rischio empirico a VWLR"

c.CourseDirectory.course_id = "regressione"
c.CourseDirectory.root = str(Path(__file__).resolve().parent)
c.CourseDirectory.release_directory = "notebooks"
c.CourseDirectory.solution_directory = "solutions"
c.CourseDirectory.ignore.append("risposte-di-prova.toml")
# Su un server condiviso con gli studenti, indica una cartella che tutti possono scrivere.
c.Exchange.root = str(Path(__file__).resolve().parent / "exchange")

c.ClearSolutions.code_stub = {"python": "# SCRIVI QUI IL TUO CODICE\nraise NotImplementedError"}
c.ClearSolutions.text_stub = "SCRIVI QUI LA TUA RISPOSTA"
# Gli studenti hanno una sola cella di controllo per esercizio: così nbgrader rimette le altre.
c.OverwriteCells.add_missing_cells = True

# Senza una regola, ritardi e bozze restano in sospeso.
# c.Voti.ritardo = 2  # punti tolti per ogni giorno iniziato; oppure "ignora" o "zero"
# c.Voti.bozze = "ignora"  # oppure "zero"

# Il voto finale è la media delle lezioni consegnate da qualcuno; una che manca conta 0.
# c.Voti.pesi = {"00": 0, "09": 2}  # le altre pesano 1
# c.Voti.migliori = 8  # conta solo le otto lezioni migliori
# c.Voti.arrotonda = "vicino"  # oppure "eccesso" o "difetto"
# c.Voti.solo_automatici = ["00"]  # in queste lezioni le risposte scritte non contano

# Limiti per ogni consegna. L'attesa del proprio turno su una macchina occupata non conta.
c.Correzione.secondi = 20  # per una cella o un controllo
c.Correzione.secondi_totali = 180  # per tutto il notebook
c.Correzione.memoria_mb = 2048
c.Correzione.output_kb = 2048  # quanto output di una cella resta nel notebook corretto
c.Correzione.thread = 32  # avviare altri processi è sempre vietato
c.Correzione.file_mb = 100  # quanto si può scrivere nella cartella temporanea
c.Correzione.consegna_mb = 50
# False esegue il codice degli studenti con i tuoi permessi: leggi prima la guida.
c.Correzione.isolamento = True

plugins.install(c)
