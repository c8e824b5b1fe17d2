"""What a figure holds, however it was drawn."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .beside import run_beside
from .failure import ControlloFallito


@dataclass
class Contenuto:
    """I punti isolati (ordinati per ascissa), le linee e le etichette di un grafico."""

    punti: np.ndarray
    linee: list[np.ndarray]
    etichette: tuple[str, str]


def contenuto(ax: Any) -> Contenuto:
    """Legge gli assi di Matplotlib restituiti da un esercizio; accetta anche la loro figura."""
    found = run_beside(_read, ax)
    if found is None:
        cause = "manca return ax" if ax is None else ""
        raise ControlloFallito("La funzione non restituisce gli assi del grafico.", cause)
    return Contenuto(*found)


def _read(ax: Any) -> tuple[np.ndarray, list[np.ndarray], tuple[str, str]] | None:
    import matplotlib.pyplot as plt

    if hasattr(ax, "get_axes") and not hasattr(ax, "get_lines"):
        ax = next(iter(ax.get_axes()), None)
    if not hasattr(ax, "get_lines"):
        return None
    points, lines = [np.empty((0, 2))], []
    for line in ax.get_lines():
        xy = np.asarray(line.get_xydata(), dtype=float)
        if hasattr(line, "get_slope"):
            # An endless line stores its direction, not its vertices.
            start = np.asarray(line.get_xy1(), dtype=float)
            second = line.get_xy2()
            xy = np.array([start, start + (1, line.get_slope()) if second is None else second])
        if line.get_linestyle() != "None":
            lines.append(xy)
        elif line.get_marker() not in ("None", "none", "", " ", None):
            points.append(xy)
    for collection in ax.collections:
        if hasattr(collection, "get_segments"):
            lines += [np.asarray(segment) for segment in collection.get_segments()]
        elif hasattr(collection, "set_offsets") and len(collection.get_sizes()):
            points.append(np.asarray(collection.get_offsets(), dtype=float))
    # Otherwise every check would leave a figure in the notebook.
    plt.close(ax.figure)
    dots = np.unique(np.vstack(points), axis=0)
    return dots, lines, (ax.get_xlabel().strip(), ax.get_ylabel().strip())
