"""Confines the calling process: Landlock for files, seccomp for the rest, and resource limits."""

import errno
import os
import site
import socket
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import psutil

import corso

from ...course.settings import Limits

PRIVATE_PACKAGES = ("docente", "regressione")
SYSTEM = (
    "/usr/lib /usr/lib64 /lib /lib64 /usr/share/fonts /usr/share/zoneinfo /etc/ld.so.cache "
    "/etc/localtime /dev/urandom /dev/random /sys/devices/system/cpu /sys/fs/cgroup "
    "/proc/cpuinfo /proc/meminfo /proc/stat /etc/mime.types /etc/os-release"
)
# threadpoolctl, joblib and psutil look the process up here.
OWN_PROC = ("maps", "status", "stat", "statm", "cgroup")
# All that computing needs. Absent: the network, new processes, signals, file modes and owners.
SYSCALLS = """
read readv pread64 write writev pwrite64 open openat close lseek flock dup dup2 dup3 pipe
pipe2 stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink
readlinkat getdents64 getcwd chdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
ftruncate fsync fdatasync umask mmap munmap mremap mprotect madvise mbind brk futex rseq
set_robust_list membarrier rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall
poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait pause nanosleep
clock_nanosleep clock_gettime clock_getres gettimeofday time times getrusage getrandom getpid
getppid gettid getuid geteuid getgid getegid uname sysinfo sched_getaffinity sched_yield getcpu
exit exit_group recvfrom getsockname
"""
CLONE_THREAD, FIOCLEX, FIONBIO, TCGETS = 0x10000, 0x5451, 0x5421, 0x5401
F_SETLKW, F_DUPFD_CLOEXEC = 7, 1030


@cache
def available() -> bool:
    try:
        import py_landlock
        import pyseccomp  # noqa: F401

        return py_landlock.get_abi_version() >= 1
    except Exception:
        return False


def readable_paths(course: Path | None) -> list[str]:
    """The interpreter, the libraries and `corso`, less the solutions that lie among them."""
    sites = site.getsitepackages([sys.prefix, sys.base_prefix]) + [site.getusersitepackages()]
    ours = str(Path(__file__).resolve().parents[3])
    private = {
        Path(folder, name).resolve() for folder in [*sites, ours] for name in PRIVATE_PACKAGES
    }
    private |= {course.resolve()} if course else set()
    ancestors = {parent for path in private if path.exists() for parent in path.parents}

    def around_private(path: Path) -> Iterator[Path]:
        if path in ancestors:
            for child in path.iterdir():
                if not child.is_symlink():
                    yield from around_private(child)
        elif path not in private:
            yield path

    roots = [*SYSTEM.split(), *corso.__path__, *_library_folders(), f"{sys.base_prefix}/lib"]
    existing = {Path(root).resolve() for root in roots if os.path.exists(root)}
    return sorted({str(path) for root in existing for path in around_private(root)})


@cache
def reading_rules(course: Path | None) -> dict[str, int]:
    """By path, what Landlock allows there. Worked out once, for all of a judge's students."""
    from py_landlock import AccessFs as Access

    rules = dict.fromkeys(readable_paths(course), int(Access.READ_FILE))
    # Importing lists the library folders. That shows names, not contents.
    for folder in filter(os.path.isdir, [*rules, *_library_folders()]):
        rules[folder] = rules.get(folder, 0) | int(Access.READ_DIR)
    return rules


def _library_folders() -> list[str]:
    user = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    folders = [sysconfig.get_path("stdlib"), *site.getsitepackages(), *user]
    return [folder for folder in folders if os.path.isdir(folder)]


def close_all_but(handle: int) -> None:
    """A forked process starts with all of its parent's files open."""
    if os.name == "posix":
        os.closerange(3, handle)
        os.closerange(handle + 1, 4096)


def limit_resources(limits: Limits) -> None:
    if sys.platform == "win32":
        return
    import resource

    memory = psutil.Process().memory_info().vms + limits.memoria_mb * 2**20
    for kind, value in {
        resource.RLIMIT_AS: memory,
        resource.RLIMIT_FSIZE: limits.file_mb * 2**20,
        resource.RLIMIT_CORE: 0,
    }.items():
        # macOS refuses a limit on the address space.
        with suppress(ValueError):
            resource.setrlimit(kind, (int(value), int(value)))


def confine(readable: dict[str, int], scratch: str) -> None:
    import py_landlock as landlock
    from py_landlock import AccessFs as Access
    from py_landlock.abi import get_supported_fs
    from py_landlock.prctl import set_no_new_privs

    known = get_supported_fs(landlock.get_abi_version())
    write = Access.READ_FILE | Access.WRITE_FILE | Access.TRUNCATE
    manage = Access.MAKE_REG | Access.MAKE_DIR | Access.REMOVE_FILE | Access.REMOVE_DIR
    own = filter(os.path.exists, (f"/proc/self/{name}" for name in OWN_PROC))
    rules = readable | dict.fromkeys(own, Access.READ_FILE)
    rules |= {os.devnull: write, scratch: write | manage | Access.READ_DIR | Access.REFER}
    ruleset = landlock.create_ruleset(landlock.RulesetAttr(known))
    for path, access in rules.items():
        handle = os.open(path, os.O_PATH)
        landlock.add_rule(ruleset, landlock.PathBeneathAttr(int(access) & int(known), handle))
        os.close(handle)
    syscall_filter = syscalls()
    set_no_new_privs()
    landlock.restrict_self(ruleset, None)
    os.close(ruleset)
    syscall_filter.load()


@cache
def syscalls() -> Any:
    from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg, SyscallFilter

    allowed = SyscallFilter(ERRNO(errno.EPERM))
    opening = {"open": 1, "openat": 2}
    for name in set(SYSCALLS.split()) - set(opening):
        allowed.add_rule(ALLOW, name)
    # Before Linux 6.2 Landlock lets a file opened for reading be truncated.
    for name, position in opening.items():
        for mask, value in [(os.O_TRUNC, 0), (3, os.O_WRONLY), (3, os.O_RDWR)]:
            allowed.add_rule(ALLOW, name, Arg(position, MASKED_EQ, mask, value))
    for request in (FIOCLEX, FIONBIO, TCGETS):
        allowed.add_rule(ALLOW, "ioctl", Arg(1, EQ, request))
    # The other fcntl commands can have the kernel signal another process.
    for command in [*range(F_SETLKW + 1), F_DUPFD_CLOEXEC]:
        allowed.add_rule(ALLOW, "fcntl", Arg(1, EQ, command))
    # asyncio talks to itself through a pair of stream sockets, which can reach nothing else.
    allowed.add_rule(ALLOW, "socketpair", Arg(1, MASKED_EQ, 0xF, socket.SOCK_STREAM))
    allowed.add_rule(ALLOW, "sendto", Arg(4, EQ, 0))
    allowed.add_rule(ALLOW, "prlimit64", Arg(2, EQ, 0))
    allowed.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    # clone3 hides its flags from the filter; told that it is missing, libc uses clone.
    allowed.add_rule(ERRNO(errno.ENOSYS), "clone3")
    return allowed
