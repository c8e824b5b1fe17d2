"""What the student sees. Text keeps the theme's colour, so it reads in the light and the dark."""

import os
from dataclasses import replace
from enum import Enum
from html import escape
from typing import Any

from IPython.display import display

from ..controlli import ControlloFallito
from ..controlli.trials import Trial

# In an output's metadata: why it tells of a failure.
FAILURE = "non_superato"


class State(Enum):
    PASSED = "✓ Superato", "0,158,115"
    FAILED = "✗ Non superato", "213,94,0"
    TO_DO = "○ Da svolgere", "128,128,128"
    WRITTEN = "✓ Scritta", "0,158,115"
    UNKNOWN = "? Da vedere", "128,128,128"


Box = tuple[State, str, ControlloFallito | None]


def state_of(trials: list[Trial]) -> State:
    if not any(trial.failure for trial in trials):
        return State.PASSED
    return State.TO_DO if all(trial.is_to_do for trial in trials) else State.FAILED


def show_trials(trials: list[Trial], exercise: dict[str, Any]) -> None:
    count = exercise["hidden"]
    hidden = {0: "Non ci sono prove nascoste.", 1: "Alla correzione si aggiunge 1 prova nascosta."}
    footer = hidden.get(count, f"Alla correzione si aggiungono {count} prove nascoste.")
    boxes: list[Box] = []
    told = set()
    if state_of(trials) == State.TO_DO:
        boxes.append((State.TO_DO, exercise["title"], None))
    for trial in [] if boxes else trials:
        failure = trial.failure if not trial.is_to_do else None
        # One mistake fails many trials, and is explained once.
        gist = failure and (failure.causa or (failure.esito, failure.riga))
        boxes.append((state_of([trial]), trial.name, failure if gist not in told else None))
        told.add(gist)
    failures = [str(trial.failure) for trial in trials if trial.failure]
    _show(boxes, footer, "".join(failures[:1]))
    if failures and os.environ.get("NBGRADER_EXECUTION"):
        # nbgrader's Validate button looks for errors.
        raise ControlloFallito(failures[0])


def show_summary(rows: list[tuple[str, State, str]], footer: str) -> None:
    _show([(state, f"{title} ({note})", None) for title, state, note in rows], footer)


def show_note(text: str) -> None:
    html = _frame(State.TO_DO, f'<span style="white-space:pre-wrap">{escape(text.strip())}</span>')
    display({"text/html": html, "text/plain": text.strip()}, metadata={FAILURE: text}, raw=True)


def _show(boxes: list[Box], footer: str, failure: str = "") -> None:
    html, plain = [], []
    for state, title, why in boxes:
        html.append(_frame(state, f"<b>{state.value[0]}:</b> {escape(title)}{_reasons(why)}"))
        plain += [f"{state.value[0]}: {title}", *([str(replace(why, tentativo=""))] if why else [])]
    data = {
        "text/html": f"<div>{''.join(html)}<p>{escape(footer)}</p></div>",
        "text/plain": "\n".join([*plain, footer]),
    }
    display(data, metadata={FAILURE: failure} if failure else {}, raw=True)


def _frame(state: State, inside: str) -> str:
    colour = state.value[1]
    style = f"border-left:4px solid rgb({colour});background:rgba({colour},0.14)"
    return (
        f'<div class="tex2jax_ignore" style="{style};padding:4px 8px;margin:3px 0">{inside}</div>'
    )


def _reasons(failure: ControlloFallito | None) -> str:
    if not failure:
        return ""
    block = '<pre style="margin:4px 0;background:none;overflow:auto">{}</pre>'
    parts = [
        ("<div>{}</div>", failure.esito),
        ("<div><b>Causa probabile:</b> {}.</div>", failure.causa),
        (f"<div>La tua riga:</div>{block}", failure.riga),
        (block, failure.dettaglio),
    ]
    return "".join(form.format(escape(text)) for form, text in parts if text)
