"""The figures of the slides and of the paper: the student's model beside the target."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from scipy.special import expit

from .. import dati
from ..controlli import esigi, numeri, simili
from ..controlli.failure import explain
from .basic import classi, confine, curve
from .style import GREEN, PROBABILITY

Result = Callable[[], Any]
Draw = Callable[[Any, np.ndarray], None]


def target(name: str) -> np.ndarray:
    """The stored numbers that a right model gives."""
    return np.array(json.loads(Path(__file__).with_name("targets.json").read_bytes())[name])


def _versions(goal: np.ndarray, result: Result) -> dict[str, np.ndarray]:
    try:
        own = numeri(result())
        esigi(
            own.shape == goal.shape and np.isfinite(own).all(),
            "Il tuo modello non si può disegnare.",
        )
    except NotImplementedError:
        return {"Obiettivo (qui comparirà anche il tuo modello)": goal}
    except Exception as error:
        print(explain(error))
        return {"Obiettivo": goal}
    if simili(goal, own, 1e-3):
        return {"Il tuo modello, uguale all'obiettivo": own}
    return {"Il tuo modello": own, "Obiettivo": goal}


def _beside(
    name: str, result: Result, draw: Draw, size: tuple[float, float], panels: int = 1
) -> None:
    """The target, and the student's model beside it where the two differ."""
    shown = _versions(target(name), result)
    rows, columns = (len(shown), panels) if panels > 1 else (1, len(shown))
    width = min(size[0] * columns / panels, 9.6)
    _, axes = plt.subplots(rows, columns, figsize=(width, size[1] * rows), squeeze=False)
    for group, (title, values) in zip(axes.reshape(len(shown), -1), shown.items(), strict=True):
        group[0].set_title(title)
        draw(group if panels > 1 else group[0], values)


def s1(pesi: Result) -> None:
    """Il confine dei minimi quadrati sui dati del laboratorio; `pesi()` restituisce w."""
    x, y = dati.laboratorio()

    def draw(ax: Axes, w: np.ndarray) -> None:
        wrong = x[(w[0] + x @ w[1:] > 0.5) != y]
        classi(x, y, ax)
        confine(w, ax, 0.5, label="minimi quadrati")
        ax.scatter(
            wrong[:, 0], wrong[:, 1], s=90, fc="none", ec="black", label=f"errori: {len(wrong)}"
        )
        ax.legend(loc="upper right")

    _beside("s1", pesi, draw, (4.8, 4.4))


def s2(pesi: Result) -> None:
    """Retta e curva logistica sull'area dei nuclei; `pesi()` dà i due pesi della curva."""
    area, y = dati.tumori("mean area")
    area, grid = area[:, 0] / 100, np.linspace(1, 26, 200)
    line = np.polyval(np.polyfit(area, y, 1), grid)

    def draw(ax: Axes, w: np.ndarray) -> None:
        curves = {"curva logistica": expit(w[0] + w[1] * grid), "minimi quadrati": line}
        labels: dict[str, Any] = {"xlabel": "Area media dei nuclei / 100", "ylabel": "Maligno"}
        curve(grid, curves, (area, y), ax, ylim=(-0.3, 1.6), **labels)

    _beside("s2", pesi, draw, (6.4, 3.8))


def s3(iterate: Result) -> None:
    """Le iterate di Newton sul laboratorio; `iterate()` dà i pesi, una riga per passo da w = 0."""
    x, y = dati.laboratorio()

    def draw(axes: Any, path: np.ndarray) -> None:
        classi(x, y, axes[0])
        for k, w in enumerate(path[1:], 1):
            label = f"passo {k}" if k in (1, len(path) - 1) else None
            shade = str(0.75 * (1 - k / (len(path) - 1)))
            confine(w, axes[0], color=shade, lw=1, ls="--" if k == 1 else "-", label=label)
        axes[0].legend(handles=axes[0].lines[:: len(path) - 2], loc="lower left", fontsize=8)
        scores = path[:, :1] + path[:, 1:] @ x.T
        steps, loss = np.arange(len(path)), np.logaddexp(0, (1 - 2 * y) * scores).sum(axis=1)
        curve(steps, {"": loss}, ax=axes[1], xlabel="Passo", ylabel="Perdita $J$", yscale="log")
        norms = np.linalg.norm(path, axis=1)
        curve(steps, {"": norms}, ax=axes[2], xlabel="Passo", ylabel=r"Norma dei pesi $\|w\|$")

    _beside("s3", iterate, draw, (9.6, 3.3), panels=3)


def s4(pesi: Result) -> None:
    """Le probabilità logistiche sul laboratorio, con i due confini; `pesi()` restituisce w."""
    x, y = dati.laboratorio()

    def draw(axes: Any, w: np.ndarray) -> None:
        for ax, (low, high) in zip(axes, [([-1, -3], [12, 10]), ([2, 3], [5, 6])], strict=True):
            classi(x, y, ax, xlim=(low[0], high[0]), ylim=(low[1], high[1]))
            first, second = np.meshgrid(*np.linspace(low, high, 300).T)
            prob = expit(w[0] + w[1] * first + w[2] * second)
            levels, colours = [0, 0.001, 0.1, 0.9, 0.999, 1], PROBABILITY(np.linspace(0.1, 0.9, 5))
            bands = ax.contourf(first, second, prob, levels, colors=colours, zorder=0)
            confine(w, ax, label="logistica", lw=1)
            confine(target("s1"), ax, 0.5, color=GREEN, ls="--", label="minimi quadrati")
        axes[0].legend(loc="lower left", fontsize=8)
        axes[1].set_title("Dettaglio")
        axes[1].legend().remove()
        plt.colorbar(bands, ax=axes[1], label="Probabilità della classe 1", format="%g", shrink=0.8)

    _beside("s4", pesi, draw, (9, 4), panels=2)


def p1(probabilita: Result) -> None:
    """VWLR e LR per fascia d'età; `probabilita()` dà quelle di VWLR per le fasce da 0 a 6."""
    band, y = dati.redditi()
    bands = np.arange(7)
    observed = [y[band[:, 0] == each].mean() for each in bands]
    intercept, slope = target("p1_lr")

    def draw(ax: Axes, prob: np.ndarray) -> None:
        logits = {"VWLR": np.log(prob / (1 - prob)), "LR": intercept + slope * bands}
        seen = bands, np.log(np.divide(observed, np.subtract(1, observed)))
        curve(bands, logits, None, ax, xlabel="Età", ylabel="Logit di un reddito alto")
        ax.scatter(*seen, s=90, fc="none", ec="black", label="frequenze osservate")
        ax.set_xticks(bands, ["≤25", "26–32", "33–39", "40–46", "47–53", "54–60", ">60"], size=8)
        ax.legend(loc="lower right")

    _beside("p1", probabilita, draw, (6.4, 3.8))
