"""The few kinds of plot that the lessons share."""

from collections.abc import Callable, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from .style import BLUE, COLOURS, DASHES, GREY, MARKERS, PROBABILITY, RED


def pannelli(*titoli: str, altezza: float = 3.6) -> Any:
    """Grafici affiancati, uno per titolo."""
    _, axes = plt.subplots(1, len(titoli), figsize=(9, altezza), squeeze=False)
    for ax, title in zip(axes[0], titoli, strict=True):
        ax.set_title(title)
    return axes[0]


def assi(**impostazioni: Any) -> Axes:
    """Un grafico vuoto; le impostazioni vanno ad `Axes.set`."""
    return _axes(None, **impostazioni)


def _axes(ax: Axes | None, **settings: Any) -> Axes:
    ax = ax or plt.subplots()[1]
    ax.set(**settings)
    return ax


def curve(
    x: ArrayLike,
    serie: dict[str, Any],
    punti: tuple[ArrayLike, ArrayLike] | None = None,
    ax: Axes | None = None,
    **assi: Any,
) -> None:
    """Una curva per ogni serie, sopra eventuali `punti`; `assi` va ad `Axes.set`."""
    ax, x = _axes(ax, **assi), np.asarray(x)
    if punti is not None:
        ax.scatter(*punti, s=18, color=GREY, alpha=0.7, linewidths=0, label="dati")
    for i, (name, y) in enumerate(serie.items()):
        marker = MARKERS[i] if len(x) <= 30 else None
        ax.plot(x[: np.size(y)], np.ravel(y), ls=DASHES[i], marker=marker, label=name)
    if x.dtype.kind == "i" and ax.get_xscale() == "linear":
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    if any(serie):
        ax.legend()


def barre(nomi: Sequence[str], serie: dict[str, Any], ax: Axes | None = None, **assi: Any) -> None:
    """Per ogni nome, una barra per serie."""
    ax, width = _axes(ax, **assi), 0.8 / len(serie)
    for i, (name, heights) in enumerate(serie.items()):
        heights = np.ravel(heights)
        where = np.arange(len(nomi)) + (i - (len(serie) - 1) / 2) * width
        hatch = ["", "//", "..", "xx"][i]
        ax.bar(where, heights, width, label=name, color=COLOURS[i], hatch=hatch, edgecolor="white")
    ax.set_xticks(range(len(nomi)), list(nomi))
    if len(nomi) > 12:
        ax.tick_params("x", labelrotation=90, labelsize=8)
    ax.axhline(0, color="black", lw=0.8)
    if len(serie) > 1:
        ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=len(serie))


def matrice(valori: np.ndarray, ax: Axes | None = None, **assi: Any) -> None:
    """Una matrice come mappa di colori, con i valori scritti nelle caselle."""
    ax = _axes(ax, xticks=range(valori.shape[1]), yticks=range(len(valori)), **assi)
    size = np.abs(valori).max()
    ax.imshow(valori, cmap=PROBABILITY, vmin=-size, vmax=size)
    for (row, column), value in np.ndenumerate(valori):
        ax.text(column, row, f"{round(value, 2) + 0:g}", ha="center", va="center")


def classi(x: np.ndarray, y: np.ndarray, ax: Axes | None = None, **assi: Any) -> None:
    """Punti nel piano: cerchi blu per la classe 0, triangoli arancioni per la classe 1."""
    labels = {"xlabel": "Covariata $x_1$", "ylabel": "Covariata $x_2$"}
    ax = _axes(ax, box_aspect=1, **labels | assi)
    for label, colour in enumerate((BLUE, RED)):
        style: dict[str, Any] = {"color": colour, "marker": MARKERS[label], "linewidths": 0}
        ax.scatter(
            x[y == label, 0], x[y == label, 1], s=20, alpha=0.55, label=f"classe {label}", **style
        )
    ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())
    ax.legend(loc="upper right")


def confine(w: ArrayLike, ax: Axes, livello: float = 0, **stile: Any) -> None:
    """La retta w₀ + w₁x₁ + w₂x₂ = livello."""
    w = np.ravel(w)
    stile.setdefault("color", "black")
    nearest = (livello - w[0]) * w[1:] / (w[1:] @ w[1:])
    ax.axline(tuple(nearest), tuple(nearest + (-w[2], w[1])), **stile)


def regioni(
    probabilita: Callable[[np.ndarray], ArrayLike],
    x: np.ndarray,
    y: np.ndarray,
    ax: Axes | None = None,
    lato: int = 80,
) -> None:
    """I dati sopra la probabilità della classe 1, calcolata su una griglia lato × lato."""
    ax = _axes(ax)
    classi(x, y, ax)
    ax.legend().remove()
    plt.setp(ax.collections, alpha=1, edgecolor="white", linewidth=0.5)
    first, second = np.meshgrid(
        np.linspace(*ax.get_xlim(), lato), np.linspace(*ax.get_ylim(), lato)
    )
    values = np.reshape(probabilita(np.c_[first.ravel(), second.ravel()]), first.shape)
    bands = ax.contourf(first, second, values, np.linspace(0, 1, 11), cmap=PROBABILITY, zorder=0)
    plt.colorbar(bands, ax=ax, label="Probabilità della classe 1", ticks=[0, 0.5, 1], shrink=0.85)
    ax.contour(first, second, values, [0.5], colors="black", linewidths=1.2)
