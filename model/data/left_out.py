"""Which rows a model leaves out, and why."""

from dataclasses import dataclass

import numpy as np

from model.data.dataset import display_name, incomplete_rows
from model.data.table import Table
from model.experiment import Model
from model.i18n import _


@dataclass(frozen=True)
class LeftOut:
    row: int  # in the table, from 0
    line: int  # in the file, or 0
    reason: str


def rows_left_out(table: Table, model: Model, most: int) -> list[LeftOut]:
    used = [table.column(name) for name in (*model.features, model.target)]
    found = []
    for row in np.flatnonzero(incomplete_rows(table, model))[:most].tolist():
        line, reasons = int(table.lines[row]), []
        for column in used:
            if np.isnan(column.values[row]):
                text = column.unread.get(line, "")
                reason = (
                    _("{name} is “{text}”, which is not a usable number") if text.strip() else _("{name} is missing")
                )
                reasons.append(reason.format(name=display_name(column), text=text[:40]))
        found.append(LeftOut(row, line, _("; ").join(reasons[:4])))
    return found
