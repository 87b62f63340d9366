"""Which column of a table tells its trials apart."""

from itertools import islice

import numpy as np
import pandas as pd

from koopscope.reading.account import Account
from koopscope.reading.choices import NONE
from koopscope.reading.joining import BY_FILE, TRIAL_NAME
from koopscope.reading.tables.outline import EXAMINED_COLUMNS
from koopscope.reading.tables.table import Column, Table

RESTART = "restart of time"
SAMPLE_ROWS = 2_000


def trials(
    table: Table, kinds: dict[str, str], stamps: np.ndarray | None, account: Account
) -> tuple[str, list[np.ndarray] | None]:
    """The column that names each row's trial, and the rows of each."""
    if account.choices.trial_column == BY_FILE:
        return NONE, None
    columns, count = table.columns, len(table.lines)
    examined = (name for name, kind in islice(kinds.items(), EXAMINED_COLUMNS) if kind in ("text", "number"))
    labels = [name for name in examined if _distinct(columns[name][:SAMPLE_ROWS]) <= min(count, SAMPLE_ROWS) / 2]
    guess = next((name for name in labels if TRIAL_NAME.fullmatch(name) and _distinct(columns[name]) > 1), NONE)
    restarts = np.empty(0, int)
    if guess == NONE and stamps is not None and _repeat_often(stamps):
        separating = (name for name in labels if not pd.DataFrame({0: stamps, 1: columns[name]}).duplicated().any())
        restarts = 1 + np.flatnonzero(stamps[1:] <= stamps[:-1])
        is_restarted = stamps.dtype.kind == "f" and np.diff(np.r_[0, restarts, count]).min() > 2
        guess = min(separating, key=lambda name: _distinct(columns[name]), default=RESTART if is_restarted else NONE)
        if guess in columns and _distinct(columns[guess]) > 2 * count / len(pd.unique(stamps)):
            guess = NONE
    given = [name for name in kinds if name == account.choices.trial_column and name not in labels]
    trial = account.pick("trial_column", guess, [*labels, *given, *[RESTART] * bool(len(restarts)), NONE])
    if trial == NONE:
        return trial, None
    account.say("Trials", f"Trials are told apart by {'each ' * (trial == RESTART)}{trial}.")
    if trial == RESTART:
        return trial, np.split(np.arange(count), restarts)
    numbers = pd.factorize(columns[trial], use_na_sentinel=False)[0]
    return trial, np.split(np.argsort(numbers, kind="stable"), np.cumsum(np.bincount(numbers))[:-1])


def _distinct(column: Column) -> int:
    return int(np.count_nonzero(pd.notna(pd.unique(column))))


def _repeat_often(stamps: np.ndarray) -> bool:
    return not np.all(stamps[1:] > stamps[:-1]) and pd.Index(stamps).duplicated().mean() > 0.2
