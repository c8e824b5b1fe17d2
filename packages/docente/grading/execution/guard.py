"""Watches one student's process from a thread: its time, its threads and its files."""

import os
import signal
import stat
import threading
from contextlib import suppress
from pathlib import Path

import psutil

from ...course.settings import Limits

TICK = 0.05
# Not every system reports sleep, but a process that queues for the processor gets some of it.
TICKS_TO_LOOK_ASLEEP = 20
LEAST_SHARE = 0.1


class Guard(threading.Thread):
    def __init__(self, pid: int, limits: Limits, scratch: Path) -> None:
        super().__init__(daemon=True)
        self.process, self.limits, self.scratch = psutil.Process(pid), limits, scratch
        self.memory_at_start = self.process.memory_info().vms
        self.given_bytes = self._bytes_on_disk()
        self.closing = threading.Event()
        # The judge is waiting for an answer.
        self.waiting = False
        self.allow(limits.secondi)

    def allow(self, seconds: float) -> None:
        """Starts the clock for one cell or check."""
        self.spent, self.allowed, self.breach = 0.0, seconds, ""

    def run(self) -> None:
        """Counts time on the processor or asleep, and hardly any spent queueing for it."""
        used, overdue, still = 0.0, 0.0, 0
        with suppress(psutil.Error):
            while not self.closing.wait(TICK):
                before, used = used, sum(self.process.cpu_times()[:2])
                status = self.process.status()
                is_due = self.waiting and status != psutil.STATUS_STOPPED
                still = still + 1 if is_due and used == before else 0
                asleep = status == psutil.STATUS_SLEEPING or still > TICKS_TO_LOOK_ASLEEP
                charge = max(used - before, TICK * is_due * (1 if asleep else LEAST_SHARE))
                self.spent += charge
                if self.breach:
                    overdue += charge
                    if overdue > 0.5:
                        self.process.kill()
                elif breach := self._breach():
                    self.breach, overdue = breach, 0.0
                    # An interrupt keeps what the cell had already defined.
                    interrupt = signal.SIGINT if os.name == "posix" else signal.SIGTERM
                    self.process.send_signal(interrupt)

    def memory_is_half_gone(self) -> bool:
        with suppress(psutil.Error):
            taken = self.process.memory_info().vms - self.memory_at_start
            return taken > self.limits.memoria_mb * 2**20 / 2
        return False

    def _breach(self) -> str:
        if self.spent > self.allowed:
            return f"non termina entro {self.allowed:g} s (forse un ciclo infinito)"
        if self.process.num_threads() > self.limits.thread:
            self.breach = f"avvia più di {self.limits.thread} thread"
        elif self._bytes_on_disk() - self.given_bytes > self.limits.file_mb * 2**20:
            self.breach = f"scrive più di {self.limits.file_mb} MB di file"
        if self.breach:
            self.process.kill()
        return self.breach

    def _bytes_on_disk(self) -> int:
        """A temporary file has no name while it is open, and only /proc shows it."""
        total = 0
        with suppress(OSError):
            total += sum(path.lstat().st_size + 4096 for path in self.scratch.rglob("*"))
        with suppress(OSError):
            for handle in Path(f"/proc/{self.process.pid}/fd").iterdir():
                with suppress(OSError):
                    opened = handle.stat()
                    total += opened.st_size * (stat.S_ISREG(opened.st_mode) and not opened.st_nlink)
        return total
