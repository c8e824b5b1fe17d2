"""A trial, and the record of all those that a check makes."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from contextvars import ContextVar
from dataclasses import dataclass

from .failure import TO_DO, ControlloFallito, explain
from .signs import Sign, of_text


@dataclass
class Trial:
    name: str
    failure: ControlloFallito | None = None
    sign: Sign | None = None

    @property
    def is_to_do(self) -> bool:
        return bool(self.failure and self.failure.esito == TO_DO)


_record: ContextVar[list[Trial] | None] = ContextVar("record", default=None)
# Whether anyone will read why a trial fails. Wording that costs more than most trials do.
is_heard: ContextVar[bool] = ContextVar("is_heard", default=True)


@contextmanager
def recording(trials: list[Trial] | None) -> Iterator[None]:
    """A failed trial is added to the list and the check goes on, so that every case is seen."""
    token = _record.set(trials)
    try:
        yield
    finally:
        _record.reset(token)


@contextmanager
def prova(tentativo: str, eccezioni: dict[str, str] | None = None) -> Iterator[None]:
    """Racchiude una prova. `eccezioni` associa al nome di un'eccezione la sua causa.

    Avvisi e scritture su stderr non contano come errori.
    """
    record = _record.get()
    try:
        with (
            recording(None),
            warnings.catch_warnings(action="ignore"),
            redirect_stderr(io.StringIO()),
        ):
            yield
    except Exception as error:
        if not is_heard.get():
            raise
        failure = explain(error, eccezioni)
        if failure.esito != TO_DO:
            failure.tentativo = failure.tentativo or tentativo
        if data := getattr(error, "trial_data", ""):
            failure.dettaglio = "\n".join(filter(None, [data, failure.dettaglio]))
        if record is None:
            raise failure from None
        said = failure.esito + failure.causa if failure is error else repr(error.args)
        failure.__context__ = failure.__context__ if failure is error else error
        record.append(Trial(tentativo, failure, getattr(error, "sign", None) or of_text(said)))
    else:
        if record is None:
            print(f"Superato: {tentativo}.")
        else:
            record.append(Trial(tentativo))
