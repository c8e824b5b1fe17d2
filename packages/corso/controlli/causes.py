"""Recognises a known mistake by what it gives in every trial."""

from collections import Counter
from typing import TypedDict

from .signs import Sign, agree
from .trials import Trial


class Mistake(TypedDict):
    cause: str
    # For every check of the functions that it spoils, the signs of the trials that it fails.
    signs: dict[str, dict[str, Sign]]


def by_key(trials: list[Trial]) -> dict[str, Trial]:
    """Trials may share a name."""
    seen, found = Counter[str](), {}
    for trial in trials:
        seen[trial.name] += 1
        found[f"{trial.name} {seen[trial.name]}"] = trial
    return found


def causes(tried: dict[str, list[Trial]], known: list[Mistake]) -> dict[str, str]:
    """By check. Where mistakes with different causes fit equally well, there is none."""
    made = {
        check: {key: trial for key, trial in by_key(trials).items() if not trial.is_to_do}
        for check, trials in tried.items()
    }
    found: dict[str, set[str]] = {}
    for mistake in filter(lambda each: _fits(each, made), known):
        for check, signs in mistake["signs"].items():
            if signs.keys() & made.get(check, {}).keys():
                found.setdefault(check, set()).add(mistake["cause"])
    return {check: cause for check, (cause, *others) in found.items() if cause and not others}


def _fits(mistake: Mistake, made: dict[str, dict[str, Trial]]) -> bool:
    pairs = [
        (trial.sign, signs.get(key))
        for check, signs in mistake["signs"].items()
        for key, trial in made.get(check, {}).items()
    ]
    # Too many mistakes crash, or give NaN, on everything.
    is_telling = any(sign is None or len(sign) > 1 for sign, _ in pairs)
    return is_telling and all(agree(*pair) for pair in pairs)
