"""One look for every figure, in the colours of Okabe and Ito."""

import sys

import matplotlib as mpl
from cycler import cycler
from matplotlib.colors import LinearSegmentedColormap

BLUE, RED, GREEN, PINK, ORANGE, GREY = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "0.4"
COLOURS = [BLUE, RED, GREEN, PINK, ORANGE, GREY]
MARKERS = "o^sDvP"
DASHES = ["-", "--", "-.", ":", "-", "--"]
PROBABILITY = LinearSegmentedColormap.from_list("probabilità", ["#b5d7ee", "white", "#f6cdae"])

mpl.rcParams.update(
    {
        "figure.figsize": (6.4, 3.8),
        "figure.dpi": 100,
        "figure.constrained_layout.use": True,
        "font.size": 10,
        "axes.titlesize": 10,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.prop_cycle": cycler(color=COLOURS),
        "legend.fontsize": 9,
        # An opaque box, or a legend's markers would pass for data.
        "legend.edgecolor": "0.5",
        "legend.framealpha": 1,
        "lines.markersize": 4.5,
    }
)

# In a notebook, twice the pixels at the same size: sharp on dense screens and on paper.
if "ipykernel" in sys.modules and (shell := sys.modules["IPython"].get_ipython()):
    shell.run_line_magic("config", "InlineBackend.figure_formats = ['retina']")
