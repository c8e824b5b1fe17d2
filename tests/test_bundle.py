"""The bundle, in a Python that has the scientific packages and nothing of ours."""

import shutil
import subprocess
import sys
import sysconfig

import pytest
from support import REPOSITORY, docente

LESSON = "00-numpy"
# With -S no .pth file is read, so the project's own packages cannot be found.
RUN_ALL = f"""
import json, sys
sys.path.append({sysconfig.get_path("purelib")!r})
from IPython import InteractiveShell
shell = InteractiveShell.instance(colors="nocolor")
cells = json.load(open("{LESSON}.ipynb", encoding="utf-8"))["cells"]
for cell in [cell for cell in cells if cell["cell_type"] == "code"][:2]:
    shell.run_cell("".join(cell["source"]))
shell.run_cell("from corso import dati; print(dati.carica('iris')[0].shape); lezione.riepilogo()")
"""


def opened_in(folder):
    command = [sys.executable, "-I", "-S", "-c", RUN_ALL]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout


@pytest.fixture
def first(tmp_path):
    docente(REPOSITORY, "dispensa", "00", "-o", tmp_path / "prima.zip")
    shutil.unpack_archive(tmp_path / "prima.zip", tmp_path / "studente")
    return next(tmp_path.rglob(f"{LESSON}.ipynb"))


def test_a_notebook_finds_the_kit_or_says_what_to_do(first, tmp_path):
    said = opened_in(first.parent)
    assert "(150, 4)" in said and "Esercizio 1" in said and "Error" not in said

    (alone := tmp_path / "altrove").mkdir()
    shutil.copy(first, alone)
    assert opened_in(alone).startswith("Non trovo la cartella «corso»")
    shutil.copy(tmp_path / "prima.zip", alone)
    assert opened_in(alone).count("(150, 4)") == 1


@pytest.mark.parametrize("lessons", [["00"], ["00", "01"]])
def test_a_later_bundle_overwrites_no_work(first, tmp_path, lessons):
    first.write_text("il mio lavoro")
    docente(REPOSITORY, "dispensa", *lessons, "-o", tmp_path / "dopo.zip")
    shutil.unpack_archive(tmp_path / "dopo.zip", tmp_path / "studente")
    assert first.read_text() == "il mio lavoro"
    assert len(list(first.parent.parent.glob("*/*.ipynb"))) == 1 + len(lessons)
