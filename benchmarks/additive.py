"""VWLRAutomatica against InterpretML's explainable boosting (EBM), on folds of the experiment.

EBM keeps its defaults, but for `n_jobs=1`. Times are the CPU time of `fit` on one thread, tuning
included; ours is the mean of a fit before EBM's and one after. The run ends when it has used
SECONDS of CPU, and names the folds that it left out. Needs `pip install interpret-core`.

usage: python benchmarks/additive.py [SECONDS [SET:FOLDS ...]]
"""

import signal
import sys
import time
import warnings

import numpy as np
import pandas as pd
from interpret.glassbox import ExplainableBoostingClassifier
from threadpoolctl import threadpool_limits

from corso import dati
from regressione import VWLRAutomatica, experiment

# Small sets first. The first ten folds of a set have no test row in common.
PLAN = "breast-w:3 ionosphere:2 wdbc:2 adult:1 nursery:1 agaricus:1 pendigits:1"
SEED = 0


class OutOfTime(BaseException):
    pass


def stop(*_):
    raise OutOfTime


def compare(name, number):
    """One fold: who is right on each test row, and the seconds of each fit."""
    x, y = dati.carica(name)
    y = pd.factorize(y, sort=True)[0]
    train, test = experiment.folds(y, SEED)[number - 1]

    def run(model):
        start = time.process_time()
        model.fit(x.iloc[train], y[train])
        return time.process_time() - start, model.predict(x.iloc[test]) == y[test]

    before, ours = run(VWLRAutomatica(SEED))
    seconds, theirs = run(ExplainableBoostingClassifier(n_jobs=1))
    after, _ = run(VWLRAutomatica(SEED))
    return ours, theirs, (before + after) / 2, seconds


def with_error(by_row, sign=""):
    """The standard error over test rows: it leaves out the variation between training sets."""
    return f"{by_row.mean():{sign}.3f} ± {by_row.std(ddof=1) / np.sqrt(len(by_row)):.3f}"


def row(name, folds):
    ours, theirs, our_seconds, their_seconds = map(np.hstack, zip(*folds, strict=True))
    cells = [name, len(folds), f"{len(ours):,}", with_error(ours), with_error(theirs)]
    cells += [with_error(ours.astype(int) - theirs, "+")]
    cells += [f"{np.sum(ours > theirs)} / {np.sum(ours < theirs)}"]
    cells += [f"{our_seconds.mean():.2f}", f"{their_seconds.mean():.1f}"]
    cells += [f"{their_seconds.sum() / our_seconds.sum():.0f}x"]
    return f"| {' | '.join(map(str, cells))} |"


def main(seconds, plan):
    sets = [each.split(":") for each in plan]
    waiting = [(name, number + 1) for name, count in sets for number in range(int(count))]
    done = {}
    signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        while waiting:
            name, number = waiting[0]
            fold = compare(name, number)
            done.setdefault(name, []).append(fold)
            print(row(f"{name}, fold {number}", [fold]), file=sys.stderr)
            waiting.pop(0)
        signal.setitimer(signal.ITIMER_PROF, 0)
    except OutOfTime:
        print("Left out:", ", ".join(f"{name} fold {number}" for name, number in waiting), "\n")
    print(
        "| Data | Folds | Test rows | Ours | EBM | Difference | Only ours / only EBM right "
        "| Ours, s | EBM, s | Faster by |\n|:--" + "|--:" * 9 + "|"
    )
    for name, folds in done.items():
        print(row(name, folds))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with threadpool_limits(1):
        main(float(sys.argv[1]) if sys.argv[1:] else 460, sys.argv[2:] or PLAN.split())
