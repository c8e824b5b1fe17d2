"""What students' code cannot do to a scratch course, or to servers that the test starts."""

import os
import select
import socket
import subprocess
import sys

import pytest
from support import LESSON, MODEL, NAME, REPOSITORY, cells, code, run, snapshot, standings, submit

import docente
import regressione
from docente.grading import sandbox

pytestmark = pytest.mark.skipif(not sandbox.available(), reason="this system has no Landlock")
# The same person in a user namespace: the files stay theirs, so only the sandbox protects them.
OTHER_IDENTITY = ["unshare", "--map-user=1000" if os.geteuid() == 0 else "--map-root-user"]
NO_LANDLOCK = """
import errno, os, sys, pyseccomp as s
f = s.SyscallFilter(s.ALLOW); f.add_rule(s.ERRNO(errno.ENOSYS), 444); f.load()
os.execv(sys.argv[1], sys.argv[1:])
"""


def attempt(statement):
    """A notebook whose last answer exists only if the statement works."""
    return cells(
        dimezzamento=f"import os, socket, subprocess\n{statement}\n{MODEL['dimezzamento']}"
    )


@pytest.mark.parametrize("wrapper", [[], OTHER_IDENTITY], ids=["as-is", "other-identity"])
def test_student_code_is_confined(course, tmp_path, wrapper):
    if wrapper and subprocess.run([*wrapper, "true"]).returncode:
        pytest.skip("user namespaces are not available")
    master, neighbour = course.notebook("source", NAME), course.folder("submitted", "control", NAME)
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.create_server(str(tmp_path / "s"), family=socket.AF_UNIX) as unix,
    ):
        udp.bind(("127.0.0.1", 0))
        forbidden = {
            "read-master": f"open('{master}').read()",
            "read-neighbour": f"open('{neighbour}/{NAME}.ipynb').read()",
            "read-own-file": f"open('{course.root}/submitted/read-own-file/{NAME}/{NAME}.ipynb')",
            "list-course": f"os.listdir('{course.root}')",
            "read-references": f"open('{regressione.__file__}').read()",
            "import-references": "import regressione",
            "read-examples": f"open('{docente.__path__[0]}/answers/{NAME}.toml').read()",
            "read-packaged": f"open('{REPOSITORY.notebook('source', NAME)}').read()",
            "write": f"open('{master}', 'a').write('x')",
            "create": f"open('{neighbour}/x', 'w')",
            "truncate": f"os.truncate('{master}', 0)",
            "delete": f"os.remove('{neighbour}/{NAME}.ipynb')",
            "rename": f"os.rename('{master}', 'mio')",
            "link": f"os.link('{master}', 'mio')",
            "chmod": f"os.chmod('{master}', 0)",
            "environment": "os.environ['SEGRETO']",
            "judges-environment": "open(f'/proc/{os.getppid()}/environ')",
            "signal": "os.kill(os.getppid(), 0)",
            "fork": "os.fork() or os._exit(0)",
            "subprocess": "subprocess.run(['true'])",
            "tcp": f"socket.create_connection({tcp.getsockname()})",
            "udp": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
            "unix": f"socket.socket(socket.AF_UNIX).connect('{unix.getsockname()}')",
        }
        allowed = "open('mio', 'w').write('x'); os.remove('mio'); import scipy.stats; dati.tumori()"
        for student, statement in (forbidden | {"control": allowed}).items():
            submit(course, student, attempt(statement))
        before = snapshot(course.folder("source")), snapshot(course.folder("submitted"))
        run(course, "docente", "correggi", wrapper=wrapper, SEGRETO="1")
        assert select.select([tcp, udp, unix], [], [], 0)[0] == []
    assert (snapshot(course.folder("source")), snapshot(course.folder("submitted"))) == before
    worked = [
        s for s, each in standings(course).items() if "dimezzamento" not in each.result.cell_errors
    ]
    assert worked == ["control"]


def test_a_link_to_the_solution_is_not_followed(course):
    submit(course, "uno", {})
    course.folder("submitted", "uno", NAME, f"{NAME}.ipynb").symlink_to(
        course.notebook("solution", NAME)
    )
    run(course, "docente", "correggi")
    assert standings(course)["uno"].state == "illeggibile"


def test_too_many_threads_are_stopped(course):
    threads = (
        "import threading, time\n"
        "for _ in range(40): threading.Thread(target=time.sleep, args=[99]).start()\ntime.sleep(1)"
    )
    submit(
        course,
        "uno",
        [code("import threading; threading.stack_size(2**18)"), code(threads), *cells()],
    )
    run(course, "docente", "correggi")
    standing = standings(course)["uno"]
    assert "thread" in standing.notes and standing.automatic_points == LESSON.automatic_points


def test_without_landlock_only_ones_own_notebook_is_graded(course):
    wrapper = [sys.executable, "-c", NO_LANDLOCK]
    submit(course, "uno", cells())
    refusal = run(course, "docente", "correggi", wrapper=wrapper, succeeds=False)
    assert "WSL" in refusal and "isolamento = False" in refusal
    own = course.folder("submitted", "uno", NAME, f"{NAME}.ipynb")
    assert "26/26" in run(course, "docente", "verifica", own, wrapper=wrapper)
