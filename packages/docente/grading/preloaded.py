"""Imported only by the workers' parent, which must never hold a master or a reference."""

import gc
import os
from importlib import import_module

# Out of the terminal's group it hears no Ctrl-C, and ends when the command does.
os.setpgid(0, 0)
# Matplotlib would read its settings from the course's folder.
os.chdir(os.sep)
gc.disable()
for name in ("matplotlib.pyplot", "sklearn.linear_model", f"{__package__}.execution.session"):
    import_module(name)
