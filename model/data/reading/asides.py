"""Rows among and below the data that are not data: notes, totals, repeated headers."""

import re

import numpy as np

from model.arrays import Bools, Floats
from model.data.reading.grid import Grid, Row
from model.data.reading.heading import Heading, is_comment
from model.data.reading.numbers import Numbers
from model.data.reading.options import Aside
from model.data.reading.spelling import Kind, spelling_of
from model.i18n import N_, _
from model.limits import InputError

_TOTAL = re.compile(
    r"((grand|sub)[- ]?)?totals?|sum|summe|gesamt|insgesamt|[合总共小累總]\s*[计計]|总和|汇总", re.IGNORECASE
)
# These also name classes (an "average" grade), so they count only under the table.
_SUMMARY = re.compile(
    r"(mean|average|avg|median|min(imum)?|max(imum)?|std|sd|stdev|std\.? dev|standard deviation|count"
    r"|mittelwert|moyenne|totals?)\.?(\s*\(.*\))?|total (of|for|all)\b.*"
    r"|平均[值数分]?|均值|中位数|最[大小]值|标准差",
    re.IGNORECASE,
)
_NOTE_START = re.compile(r"(notes?|sources?|注|备注|说明|(数据|资料)?来源)\s*[:：]|[*©#]+\s*\w", re.IGNORECASE)
_TOTAL_ROW, _NOTE = N_("a total or summary"), N_("a note")
_FOOT = 200  # rows at the end that may be notes
_LISTED = 1_000  # lines of a second table that are listed


def find_asides(grid: Grid, columns: list[Numbers], heading: Heading) -> tuple[Bools, list[Aside]]:
    """Which rows are data, and why the others are not."""
    rows = _Rows(grid, columns, heading)
    end = rows.second_table()
    reasons = {at: reason for at in rows.suspects(end) if (reason := rows.reason_anywhere(at))}
    for at in rows.filled[rows.filled < end][: -_FOOT - 1 : -1].tolist():
        reason = reasons.get(at) or rows.reason_at_foot(at)
        if not reason:
            break
        reasons[at] = reason
    for at in rows.filled[rows.filled >= end][:_LISTED].tolist():
        reasons[at] = N_("part of another table")
    is_data = np.zeros(len(grid.lines), dtype=bool)
    is_data[rows.filled] = True
    is_data[end:] = is_data[list(reasons)] = False
    _check_misfits(grid, is_data)
    return is_data, [Aside(int(grid.lines[at]), grid.row(at).text, _(why)) for at, why in reasons.items()]


class _Rows:
    """For every row, how many numbers and words it has where numbers belong."""

    def __init__(self, grid: Grid, columns: list[Numbers], heading: Heading) -> None:
        self.grid, self.columns, self.heading = grid, columns, heading
        self.misfit = np.isin(grid.lines, list(grid.misfits))
        self.numeric = [at for at, c in enumerate(columns) if c.is_number.any() and c.are_most]
        self.numbers, self.words, self.cells = np.zeros((3, len(grid.lines)), dtype=np.int16)
        for at, column in enumerate(columns):
            self.cells += column.kinds != Kind.EMPTY.value
            if at in self.numeric:
                self.numbers += column.is_number
                self.words += column.kinds == Kind.WORD.value
        self.filled = np.flatnonzero((self.cells > 0) | self.misfit)
        self.used = [at for at, column in enumerate(columns) if column.kinds.any()]
        self.after_blank = np.zeros(len(grid.lines), dtype=bool)
        self.after_blank[self.filled[1:]] = np.diff(grid.lines[self.filled]) > 1

    def second_table(self) -> int:
        """Where, after a blank line, a different header starts; past the end if nowhere."""
        wordy = (self.numbers == 0) & ((self.words > 0) | self.misfit)
        below_data = np.logical_or.accumulate(self.numbers > 0)
        for at in np.flatnonzero((wordy & below_data & self.after_blank)[:-1])[:_LISTED].tolist():
            row, below = self.grid.row(at), self.grid.row(at + 1)
            names = len(row.filled) > 1 and all(spelling_of(cell).kind == Kind.WORD for cell in row.filled)
            data = len(below.filled) == len(row.filled) and any(spelling_of(c).is_number for c in below.cells)
            if names and data and not self._is_header(row) and not self._recurs(row, at):
                return at
        return len(self.cells)

    def suspects(self, end: int) -> list[int]:
        """The few rows that are worth a closer look."""
        odd = self.misfit | ((self.cells == 1) & (self.words > 0) & (len(self.used) > 1))
        for place in self.used[:2]:
            rows = np.flatnonzero(~self.columns[place].is_number & (self.columns[place].kinds > 0))
            name = self.heading.names[place]
            for part in np.array_split(rows, len(rows) // 65_536 + 1):
                cells = self.grid.columns[place][part].tolist()
                if marked := {c for c in set(cells) if _may_start_aside(c.decode().strip(), name)}:
                    odd[part] |= [cell in marked for cell in cells]
        return np.flatnonzero(odd[:end]).tolist()

    def reason_anywhere(self, at: int) -> str | None:
        row = self.grid.row(at)
        if _is(_TOTAL, row.filled[0]):
            return _TOTAL_ROW
        if self._is_header(row):
            return N_("the header again")
        alone = len(row.filled) == 1 and len(self.used) > 1 and self.words[at]
        if alone or row.cells[0] == "#" or (not self.numbers[at] and is_comment(row)):
            return _NOTE
        return None

    def reason_at_foot(self, at: int) -> str | None:
        row = self.grid.row(at)
        label = row.filled[0]
        like_total = bool(_TOTAL.match(label))  # "Total sales", but also "Total Recall"
        if (like_total and self.words[at]) or self._is_summary(row, at) or self._adds_up(at, like_total):
            return _TOTAL_ROW
        if spelling_of(label).kind != Kind.WORD or not self.numeric:
            return None
        if _NOTE_START.match(label) and self.numbers[at] < len(self.numeric):
            return _NOTE
        if self.misfit[at]:
            numbers = sum(spelling_of(cell).is_number for cell in row.cells)
            return _NOTE if numbers < len(self.numeric) or self.after_blank[at] else None
        if self.numbers[at]:
            return _NOTE if self.words[at] and self.after_blank[at] else None
        sentence = len(row.filled) == 1 and (self.after_blank[at] or len(label.split()) > 3 or ":" in label)
        labelled = self.cells[at] > self.words[at] and not self.after_blank[at]  # "3+,yes" is data
        return _NOTE if sentence or (self.words[at] and not labelled) else None

    def _is_summary(self, row: Row, at: int) -> bool:
        """A row labelled "Mean" or the like, unless that label is a value of its column."""
        place = next((p for p, cell in enumerate(row.cells) if spelling_of(cell).kind == Kind.WORD), None)
        if place is None or not (_is(_SUMMARY, row.cells[place]) or _is(_TOTAL, row.cells[place])):
            return False
        if self.misfit[at] or place in self.numeric:
            return True
        label, labels = row.cells[place].strip(), self.grid.columns[place][max(0, at - 65_536) : at].tolist()
        if label != row.filled[0] or label.lower().encode() in {cell.strip().lower() for cell in set(labels)}:
            return False
        # Max and Min are also people; a true extreme repeats a value from above.
        return label.lower() not in ("max", "min") or all(v[-1] in v[:-1] for v in self._down_to(at))

    def _down_to(self, at: int) -> list[Floats]:
        """The columns in which this row has a number, from the top down to it."""
        return [self.columns[c].values[: at + 1] for c in self.numeric if self.columns[c].is_number[at]]

    def _recurs(self, row: Row, at: int) -> bool:
        """Whether a row's first cell is a value seen above, so that it cannot be a header."""
        return not self.misfit[at] and bool(row.cells[0].strip()) and row.cells[0].encode() in self.grid.columns[0][:at]

    def _adds_up(self, at: int, like_total: bool) -> bool:
        """A total with no label, or an unknown one: each of its numbers is the sum of those above."""
        summed = self._down_to(at)
        unlike_data = like_total or self.cells[at] < len(self.used) or self.words[at]
        if not summed or at < 3 or not (unlike_data or (len(summed) > 1 and at > 7)):  # 1, 2, 3, 4, 10 is data
            return False
        with np.errstate(over="ignore", invalid="ignore"):
            return all(
                np.count_nonzero(v[:-1] > 0) > 2 and np.isclose(np.nansum(v[:-1]), v[-1], rtol=1e-9, atol=0)
                for v in summed
            )

    def _is_header(self, row: Row) -> bool:
        return self.heading.header is not None and row.filled == self.heading.header.filled


def _may_start_aside(cell: str, column_name: str) -> bool:
    return cell == column_name or cell.startswith(("#", "//", "%", "`", "-", "=", "_", ":")) or _is(_TOTAL, cell)


def _is(label: re.Pattern[str], cell: str) -> bool:
    return bool(label.fullmatch(cell.strip().rstrip(":： ")))


def _check_misfits(grid: Grid, is_data: Bools) -> None:
    """A few rows of the wrong length stay, with every cell missing. Many mean that the split is wrong."""
    lines = grid.lines[is_data]
    wrong = lines[np.isin(lines, list(grid.misfits))]
    if len(wrong) > len(lines) / 10:
        row = grid.misfits[int(wrong[0])]
        message = _(
            "Line {line} does not have one cell for each of the {columns} columns: “{text}”. "
            "Check the delimiter, and put quotation marks round cells that contain it."
        )
        raise InputError(message.format(line=row.line, columns=len(grid.columns), text=row.text[:60]))
