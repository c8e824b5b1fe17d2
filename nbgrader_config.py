"""Configurazione del corso, letta sia da `docente` sia da `nbgrader`."""

from pathlib import Path

from docente import plugins

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "regressione"
c.CourseDirectory.root = str(Path(__file__).resolve().parent)
c.CourseDirectory.release_directory = "notebooks"
c.CourseDirectory.solution_directory = "solutions"
# Su un server condiviso con gli studenti, indica una cartella che tutti possono scrivere.
c.Exchange.root = str(Path(__file__).resolve().parent / "exchange")

c.ClearSolutions.code_stub = {"python": "# SCRIVI QUI IL TUO CODICE\nraise NotImplementedError"}
c.ClearSolutions.text_stub = "SCRIVI QUI LA TUA RISPOSTA"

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
