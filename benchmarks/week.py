"""Seconds and peak memory of every command, on made-up Moodle classes of lesson 04.

usage: python benchmarks/week.py COUNT [COUNT ...]
"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import plain
import psutil
from grading import made_up_notebooks

from docente.commands import demo
from docente.course.folder import Course

COMMANDS = [
    "importa 04 consegne.zip --foglio foglio.csv",
    "correggi 04",
    "correggi 04",
    "valuta 04 -o valuta.html",
    "decidi 04 studente07@ --voto 20",
    "reclamo 04 studente08@",
    "voti 04 --foglio foglio.csv --solo-automatici -o voti.csv",
    "voti -o tabella.csv",
    "voti --finale -o finale.csv",
]
ONCE = [
    "--help",
    "nuovo altro",
    "genera",
    f"verifica solutions/{demo.LESSON}/{demo.LESSON}.ipynb",
    "dispensa -o dispensa.zip",
    "libro -o libro",
    "aggiorna",
    "esame giugno",
    "demo",
]


def measure(root, command):
    """Memory is the largest sum of resident sizes over the command's processes."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(
        ["docente", *command.split()], cwd=root, env=plain.ACTIVATED, stdout=subprocess.DEVNULL
    )
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        with suppress(psutil.TimeoutExpired):
            process.wait(0.2)
    assert process.returncode == 0, command
    print(
        f"{time.perf_counter() - start:6.2f} s {peak / 2**20:5.0f} MB  docente {command}",
        flush=True,
    )


if __name__ == "__main__":
    for count in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as folder:
            root = Path(folder)
            plain.command(root, "docente nuovo .")
            notebooks = made_up_notebooks(Course.open(root), demo.LESSON, int(count))
            demo.write_download(root, [{f"{demo.LESSON}.ipynb": text} for text in notebooks])
            print(f"{count} students")
            for command in COMMANDS + ONCE * (count == sys.argv[1]):
                measure(root, command)
