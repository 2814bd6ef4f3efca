"""Cells become named columns of numbers or of text."""

import re
from dataclasses import dataclass, replace

import numpy as np

from model.arrays import Floats, Ints
from model.data.reading.grid import Cells, Row
from model.data.reading.numbers import Numbers
from model.data.reading.options import Ambiguous, ReadOptions
from model.data.reading.spelling import Kind, as_typed
from model.data.table import Column
from model.i18n import _

_BATCH = 65_536
_MOST_UNREAD = 100_000  # remembered for each column


@dataclass
class Draft:
    """A column's data rows, before it is known how they are meant."""

    name: str
    unnamed: bool  # the header has a gap here
    cells: Cells
    numbers: Numbers

    def is_numeric(self, options: ReadOptions) -> bool:
        if self.name in (options.text_columns or ()):
            return False
        return self.name in (options.number_columns or ()) or self.numbers.are_most


def unique_names(names: list[str]) -> list[str]:
    """Names as typed. A gap is named by its position, and a repeat gets (2), (3), …"""
    typed, chosen, repeats = set(names), dict[str, None](), dict[str, int]()
    for position, name in enumerate(names, 1):
        candidate = stem = name or str(position)
        while candidate in chosen or (candidate != name and candidate in typed):
            repeats[stem] = repeats.get(stem, 1) + 1
            candidate = f"{stem} ({repeats[stem]})"
        chosen[candidate] = None
    return list(chosen)


def choose_decimal(drafts: list[Draft], lines: Ints, options: ReadOptions, delimiter: str | None) -> str | None:
    """The decimal mark of the file; None where its columns differ and each shows its own."""
    if options.decimal:
        return options.decimal
    shown = {draft.numbers.decimal for draft in drafts} - {None}
    if len(shown) == 1:
        return shown.pop()
    if not shown and delimiter == ",":  # where commas mark decimals, semicolons separate cells
        return "."
    for draft in drafts:
        doubtful = np.flatnonzero(draft.numbers.kinds >= Kind.POINT_OR_GROUP.value)
        if len(doubtful) and not draft.numbers.decimal:
            raise _which_decimal(draft.cells[doubtful[0]].decode().strip(), int(lines[doubtful[0]]), options)
    return None if shown else "."


def _which_decimal(text: str, line: int, options: ReadOptions) -> Ambiguous:
    fraction, whole = text.replace(",", "."), re.sub(r"[.,]", "", text)
    with_point, with_comma = (whole, fraction) if "," in text else (fraction, whole)
    message = _("Line {line}: “{text}” may mean {whole} or {fraction}. Set the decimal mark to “.” or “,”.")
    choices = {
        _("Decimal point: {text} is {value}").format(text=text, value=with_point): replace(options, decimal="."),
        _("Decimal comma: {text} is {value}").format(text=text, value=with_comma): replace(options, decimal=","),
    }
    return Ambiguous(message.format(line=line, text=text, whole=whole, fraction=fraction), choices)


def number_column(draft: Draft, lines: Ints, decimal: str) -> tuple[Column, str]:
    """The column, and the unit that its numbers were written with."""
    values, unit = draft.numbers.settle(decimal)
    return Column(draft.name, values, unread=_unread(draft, values, lines)), unit


def text_column(draft: Draft, lines: Ints) -> Column:
    """Labels that differ only in letter case or outer spaces are one, spelled as it first appears."""
    missing = draft.numbers.kinds <= Kind.MISSING.value
    if (draft.cells == b"+").any():  # then − is the other class, not a gap
        missing &= draft.cells != b"-"
    rows, values = np.flatnonzero(~missing), np.full(len(missing), np.nan)
    codes, labels = dict[str, int](), list[str]()
    for start in range(0, len(rows), _BATCH):
        cells = draft.cells[rows[start : start + _BATCH]].tolist()
        code_of = dict.fromkeys(cells, 0)
        for cell in code_of:
            label = as_typed(cell.decode())
            code_of[cell] = codes.setdefault(label.casefold(), len(labels))
            if len(codes) > len(labels):
                labels.append(label)
        values[rows[start : start + _BATCH]] = [code_of[cell] for cell in cells]
    if len(labels) <= _BATCH:  # sorted, the classes do not depend on the order of the rows
        order = sorted(range(len(labels)), key=list(codes).__getitem__)
        values[rows] = np.argsort(order)[values[rows].astype(int)]
        labels = [labels[code] for code in order]
    return Column(draft.name, values, tuple(labels), unread=_unread(draft, values, lines))


def _unread(draft: Draft, values: Floats, lines: Ints) -> dict[int, str]:
    rows = np.flatnonzero(np.isnan(values) & (draft.numbers.kinds != Kind.EMPTY.value))[:_MOST_UNREAD]
    return {line: cell.decode().strip() for line, cell in zip(lines[rows].tolist(), draft.cells[rows], strict=True)}


def finished(column: Column, *, unnamed_first: bool, misfits: list[Row]) -> Column:
    """Mark a row counter as the index, and say what stood on lines that did not fit the columns."""
    is_index = unnamed_first or column.name == "Unnamed: 0"  # pandas names it so on a second saving
    if is_index:
        values = column.values[~np.isnan(column.values)]
        is_index = len(np.unique(values)) == len(values) and bool((values == np.round(values)).all())
    return replace(column, is_index=is_index, unread={**column.unread, **{r.line: r.text for r in misfits}})
