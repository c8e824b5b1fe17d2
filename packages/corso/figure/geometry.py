"""The sketch of least squares as a projection."""

import matplotlib.pyplot as plt

from .style import BLUE, GREY, RED


def proiezione() -> None:
    """Il vettore y, la sua proiezione sullo spazio delle colonne di X e il residuo."""
    _, ax = plt.subplots(figsize=(5.6, 3))
    ax.fill([0, 6, 8, 2], [0, 0, 2, 2], color=BLUE, alpha=0.12)
    origin, foot, tip = (1.8, 0.6), (5.4, 1.2), (5.4, 3.9)
    for start, end, colour in [(origin, tip, "black"), (origin, foot, BLUE), (foot, tip, RED)]:
        arrow = {"arrowstyle": "-|>", "color": colour, "lw": 1.8, "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", end, start, arrowprops=arrow)
    ax.plot([5.1, 5.1, 5.4], [1.15, 1.45, 1.5], color=GREY, lw=1)
    ax.text(3.3, 2.5, "$y$", size=13)
    ax.text(3.7, 0.5, r"$\hat y = X\hat w$", color=BLUE, size=13)
    ax.text(5.55, 2.7, r"$r = y - X\hat w$", color=RED, size=13)
    ax.text(0.1, -0.4, "spazio generato dalle colonne di $X$", color=BLUE)
    ax.set(xlim=(0, 8), ylim=(-0.5, 4), aspect=1)
    ax.axis("off")
