import subprocess

import pytest
from support import PACKAGED, SCRIPTS

PLATFORMS = ("x86_64-manylinux_2_28", "windows", "aarch64-apple-darwin", "x86_64-apple-darwin")


@pytest.mark.parametrize("platform", PLATFORMS)
@pytest.mark.parametrize("python", ["3.11.2", "3.12", "3.13"])
def test_the_pins_resolve_to_wheels(python, platform):
    command = [SCRIPTS / "uv", "pip", "compile", "pyproject.toml", "--all-extras", "--quiet"]
    command += ["--constraint", "constraints.txt", "--only-binary", ":all:"]
    command += ["--python-version", python, "--python-platform", platform]
    done = subprocess.run(command, cwd=PACKAGED, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    resolved = {line.split()[0] for line in done.stdout.splitlines() if "==" in line[1:40]}
    pins = {line.split()[0] for line in (PACKAGED / "constraints.txt").read_text().splitlines()}
    assert len(resolved) > 100 and resolved <= pins
