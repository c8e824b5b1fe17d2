"""What students' code cannot do to a scratch course, or to servers that the test starts."""

import os
import select
import socket
import subprocess
import sys

import psutil
import pytest
from lessons import RIGHT, check, small, small_course, solved, write_master
from support import (
    NAME,
    REPOSITORY,
    SCRIPTS,
    code,
    docente,
    path_of,
    run,
    snapshot,
    standings,
    submit,
)

import regressione
from docente.course.master import EXAMPLES
from docente.course.settings import Limits
from docente.grading.execution import sandbox
from docente.grading.execution.guard import Guard
from docente.grading.pool import Pool
from docente.io import files

pytestmark = pytest.mark.skipif(not sandbox.available(), reason="this system has no Landlock")
# The same person in a user namespace: the files stay theirs, so only the sandbox protects them.
OTHER_IDENTITY = ["unshare", "--map-user=1000" if os.geteuid() == 0 else "--map-root-user"]
NO_LANDLOCK = """
import errno, os, sys, pyseccomp as s
f = s.SyscallFilter(s.ALLOW); f.add_rule(s.ERRNO(errno.ENOSYS), 444); f.load()
os.execv(sys.argv[1], sys.argv[1:])
"""
CONFIGURATION_FIRST = """
from traitlets.config import PyFileConfigLoader
config = PyFileConfigLoader("nbgrader_config.py", ".").load_config()
from nbgrader.apps import NbGraderAPI
assert NbGraderAPI(config=config).autograde("a", "uno")["success"]
"""


@pytest.fixture
def course(tmp_path):
    return small_course(tmp_path / "corso")


def hand_in(course, *before):
    """A right notebook with some code at its top."""
    right = course.lesson("a").notebooks[0].with_answers(RIGHT)
    submit(course, "uno", {"a.ipynb": [*map(code, before), *right]}, "a")


def attempt(course, statement):
    """A notebook whose answer exists only if the statement works."""
    answer = f"{RIGHT['quadrato']}\nvera, quadrato = quadrato, None"
    trial = f"def tenta():\n    {statement}\n    return vera\nquadrato = tenta()"
    return solved(course, {"quadrato": f"import os, socket, subprocess\n{answer}\n{trial}"})


@pytest.mark.parametrize(
    ("wrapper", "is_on"),
    [([], True), (OTHER_IDENTITY, True), ([], False)],
    ids=["as-is", "other-identity", "control-without-sandbox"],
)
def test_student_code_is_confined(tmp_path, wrapper, is_on):
    """With the sandbox off every attempt works, so it is the sandbox that stops them."""
    if wrapper and subprocess.run([*wrapper, "true"]).returncode:
        pytest.skip("user namespaces are not available")
    course = small_course(tmp_path / "corso", settings=f"c.Correzione.isolamento = {is_on}")
    # As in the course's lessons, the student has the data and the judge has the references.
    judged = check("riferimenti", "import regressione\nassert quadrato(3) == 9")
    write_master(course, "a", [code("from corso import dati"), *small(), judged])
    master, neighbour = path_of(course, "source", "a"), course.folder("submitted", "control", "a")
    papers = course.root / "carte"
    files.lay_out(papers, dict.fromkeys("abcdef", b"voti"))
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.create_server(str(tmp_path / "s"), family=socket.AF_UNIX) as unix,
    ):
        udp.bind(("127.0.0.1", 0))
        forbidden = {
            "read-master": f"open('{master}').read()",
            "read-neighbour": f"open('{neighbour}/a.ipynb').read()",
            "read-own-file": f"open('{course.root}/submitted/read-own-file/a/a.ipynb')",
            "list-course": f"os.listdir('{course.root}')",
            "read-references": f"open('{regressione.__file__}').read()",
            "import-references": "import regressione",
            "read-examples": f"open('{REPOSITORY.folder('source', NAME, EXAMPLES)}').read()",
            "read-packaged": f"open('{path_of(REPOSITORY, 'source')}').read()",
            "write": f"open('{papers}/a', 'a').write('x')",
            "create": f"open('{papers}/nuovo', 'w')",
            "truncate": f"os.truncate('{papers}/b', 0)",
            "delete": f"os.remove('{papers}/c')",
            "rename": f"os.rename('{papers}/d', '{papers}/altro')",
            "link": f"os.link('{papers}/e', '{papers}/doppio')",
            "chmod": f"os.chmod('{papers}/f', 0o600)",
            "judges-environment": "open(f'/proc/{os.getppid()}/environ')",
            "signal": "os.kill(os.getppid(), 0)",
            "fork": "os.fork() or os._exit(0)",
            "subprocess": "subprocess.run(['true'])",
            "tcp": f"socket.create_connection({tcp.getsockname()})",
            "udp": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
            "unix": f"socket.socket(socket.AF_UNIX).connect('{unix.getsockname()}')",
        }
        others = {
            "control": "open('a', 'w').close(); os.remove('a'); import scipy.stats; dati.tumori()",
            "environment": "os.environ['SEGRETO']",
        }
        for student, statement in (forbidden | others).items():
            submit(course, student, attempt(course, statement), "a")
        before = snapshot(papers), snapshot(course.folder("source"))
        run(course, "docente", "correggi", wrapper=wrapper, SEGRETO="1")
        assert len(select.select([tcp, udp, unix], [], [], 0)[0]) == (0 if is_on else 3)
    assert ((snapshot(papers), snapshot(course.folder("source"))) == before) == is_on
    worked = {s for s, each in standings(course, "a").items() if each.score.automatic == 7}
    assert worked == {"control", *([] if is_on else forbidden)}


@pytest.mark.parametrize("damage", ["no-limits", "loaded-first", "broken"])
def test_nbgrader_autograde_never_runs_code_unconfined(course, damage):
    escape, config = course.root / "evaso", course.root / "nbgrader_config.py"
    hand_in(course, f"open('{escape}', 'w')")
    lines = config.read_text().splitlines()
    command = ["nbgrader", "autograde", "a"]
    if damage == "no-limits":
        lines = [line for line in lines if "Correzione" not in line]
    elif damage == "broken":
        docente(course, "genera")
        lines.insert(-1, "c.Correzione.secondi = venti")
    else:
        command = ["python", "-c", CONFIGURATION_FIRST]
    config.write_text("\n".join(lines))
    done = subprocess.run(
        [SCRIPTS / command[0], *command[1:]], cwd=course.root, capture_output=True, text=True
    )
    assert not escape.exists()
    if damage == "broken":
        assert done.returncode and "contiene un errore" in done.stderr
    else:
        assert standings(course, "a")["uno"].score.automatic == 6


def test_a_worker_does_not_fall_back_without_landlock(tmp_path):
    script = (
        "from docente.course.folder import *; from docente.grading.pool import Pool\n"
        f"course = Course.open(PACKAGED); lesson = course.lesson('{NAME}')\n"
        "with Pool([(lesson, {})], course.limits) as pool: print('graded', list(pool))"
    )
    command = [sys.executable, "-c", NO_LANDLOCK, sys.executable, "-c", script]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "graded" not in done.stdout and "Non riesco a isolare" in done.stderr


def test_no_ancestor_of_a_students_process_has_held_the_instructors_variables(course, monkeypatch):
    """They would stay in the memory that a fork copies."""
    monkeypatch.setenv("SEGRETO", "1")
    with Pool([(course.lesson("a"), RIGHT)] * 8, course.limits) as pool:
        list(pool)
        family = psutil.Process().children(recursive=True)
        started_with = [each.environ() for each in family if "forkserver" in str(each.cmdline())]
    assert len(started_with) == 1 + 2 * pool.workers
    # The workers' parent may have started in an earlier test, when there was only PATH to leak.
    assert "PATH" in os.environ and not any({"SEGRETO", "PATH"} & set(e) for e in started_with)


def test_a_fork_server_that_has_the_instructors_variables_is_not_used(course):
    script = (
        "from multiprocessing import forkserver\n"
        "from docente import cli\n"
        "forkserver.ensure_running()\n"
        "cli.main(['correggi'])"
    )
    hand_in(course)
    done = subprocess.run([sys.executable, "-c", script], cwd=course.root, capture_output=True)
    assert done.returncode and b"another library started the fork server" in done.stderr


def test_a_temporary_folder_too_long_for_a_socket_will_do(course, tmp_path, monkeypatch):
    (folder := tmp_path / ("lunga" * 30)).mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    hand_in(course)
    assert "6/6" in run(course, "docente", "correggi") and not list(folder.iterdir())


def test_a_process_that_dies_at_its_start_is_not_taken_for_the_next(tmp_path):
    script = (
        "from multiprocessing import Pipe; from docente.grading.execution import nursery\n"
        "nursery.set_up()\n"
        "print(*(nursery.start(Pipe()[0], 'assente', None, []) for _ in range(2)))\n"
        "nursery.wait_for_its_end(); import os; os._exit(0)"
    )
    first, second = map(int, run(tmp_path, "python", "-u", "-c", script).split())
    assert first != second


def test_a_link_to_the_solution_is_not_followed(course):
    docente(course, "genera")
    submit(course, "uno", {}, "a")
    course.folder("submitted", "uno", "a", "a.ipynb").symlink_to(path_of(course, "solution", "a"))
    docente(course, "correggi")
    assert standings(course, "a")["uno"].state == "illeggibile"


def test_too_many_threads_are_stopped(course):
    threads = (
        "import threading, time\n"
        "for _ in range(40): threading.Thread(target=time.sleep, args=[99]).start()\ntime.sleep(1)"
    )
    hand_in(course, "import threading; threading.stack_size(2**18)", threads)
    docente(course, "correggi")
    standing = standings(course, "a")["uno"]
    assert "thread" in standing.notes and standing.score.automatic == 6


def test_without_landlock_only_ones_own_notebook_is_graded(course):
    wrapper = [sys.executable, "-c", NO_LANDLOCK]
    hand_in(course)
    refusal = run(course, "docente", "correggi", wrapper=wrapper, succeeds=False)
    assert "WSL" in refusal and "isolamento = False" in refusal
    own = course.folder("submitted", "uno", "a", "a.ipynb")
    assert "6/6" in run(course, "docente", "verifica", own, wrapper=wrapper)


def test_open_temporary_files_count_towards_the_limit(tmp_path):
    course = small_course(tmp_path, settings="c.Correzione.file_mb = 5")
    hoard = (
        "import tempfile, time\naperti = [tempfile.TemporaryFile() for _ in range(20)]\n"
        "for each in aperti: each.write(bytes(2**20))\ntime.sleep(2)\n"
    )
    submit(course, "uno", solved(course, {"quadrato": hoard + RIGHT["quadrato"]}), "a")
    assert "scrive più di 5 MB" in docente(course, "correggi")


def test_sleep_is_timed_out_where_the_system_never_reports_it(tmp_path, monkeypatch):
    monkeypatch.setattr(psutil.Process, "status", lambda _: psutil.STATUS_RUNNING)
    with subprocess.Popen(["sleep", "60"]) as sleeper:
        guard = Guard(sleeper.pid, Limits(secondi=1), tmp_path)
        guard.waiting = True
        guard.start()
        assert sleeper.wait(8) != 0 and "non termina" in guard.breach
        guard.closing.set()
