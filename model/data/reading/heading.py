"""Where the table starts, and what its columns are called. This looks only at the first rows."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from model.data.reading.grid import Row
from model.data.reading.options import ReadOptions
from model.data.reading.spelling import CURRENCY, UNIT, Kind, as_typed, spelling_of
from model.i18n import _
from model.limits import InputError

_UNIT_CELL = re.compile(rf"[(\[（].*[)\]）]|units?|-|{UNIT.pattern}|{CURRENCY.pattern}")
_YEAR = re.compile(r"(19|20)\d\d")
_RULE = re.compile(r"[-=_+:| ]*[-=_]{3}[-=_+:| ]*|```\w*")  # a drawn line, or a code fence


@dataclass(frozen=True)
class Heading:
    names: list[str]  # one for each column; empty where there is none
    header: Row | None
    units: Row | None  # a row of units under the header
    start: int  # the line of the first row after these


def usual_length(rows: list[Row]) -> int:
    """How many cells the table's rows have. Rows with numbers count for more than titles and notes."""
    votes = Counter[int]()
    for row in rows:
        if not is_comment(row):
            votes[len(row.cells)] += 1 + 2 * sum(spelling_of(cell).is_number for cell in row.cells[:3])
    return max(votes, key=lambda length: (votes[length], length), default=1)


def is_comment(row: Row) -> bool:
    first = row.cells[0].strip()
    return bool(re.match(r"#\s+\S|##|//|%\s+\S|sep=", first) or _RULE.fullmatch(row.text))


def find_heading(rows: list[Row], options: ReadOptions, *, aligned: bool = False) -> Heading:
    """`rows` are the first that are not blank, below any lines that the user has said to skip."""
    length = usual_length(rows)
    numeric = _numeric_columns([row for row in rows if len(row.cells) >= length], length)
    if aligned:  # NumPy writes its header as a comment
        rows = [Row(r.line, r.cells[1:]) if r.cells[0] == "#" and len(r.cells) == length + 1 else r for r in rows]
    first = _first_data_row(rows, numeric, length)
    at = _header_position(rows, first, numeric, length, options, aligned)
    if at is None:
        start = 0 if options.skip is not None or first == len(rows) else _with_gappy_rows(rows, first, length)
        return Heading([""] * length, None, None, rows[start].line)
    header, below = rows[at], rows[at + 1 :]
    units = below.pop(0) if at + 1 < first and _is_units(below[0]) else None
    names = _names(header, [row for row in rows[max(first, at + 1) :] if len(row.cells) == length], length)
    last = units or header
    return Heading(names, header, units, last.line + 1 + "".join(last.cells).count("\n"))


def _numeric_columns(rows: list[Row], length: int) -> list[int]:
    """Columns that are mostly numbers, in the rows that have any."""
    rows = [row for row in rows if any(spelling_of(cell).is_number for cell in row.cells)]
    numeric = []
    for at in range(length):
        kinds = [spelling_of(row.cells[at]).kind for row in rows]
        if sum(kind >= Kind.WHOLE for kind in kinds) >= max(1, kinds.count(Kind.WORD)):
            numeric.append(at)
    return numeric


def _tally(row: Row, numeric: list[int]) -> tuple[int, int]:
    """How many numbers, and how many words, a row has in the numeric columns."""
    kinds = [spelling_of(row.cells[at]).kind for at in numeric if at < len(row.cells)]
    return sum(kind >= Kind.WHOLE for kind in kinds), kinds.count(Kind.WORD)


def _first_data_row(rows: list[Row], numeric: list[int], length: int) -> int:
    """The position of the first row that is plainly data; past the end if there is none."""
    tallies = [_tally(row, numeric) for row in rows]
    data = [at for at, (n, words) in enumerate(tallies) if n > words and not is_comment(rows[at])]
    names = [at for at, (n, words) in enumerate(tallies) if words and not n and _is_full(rows[at], length)]
    # Details such as "Year,2024" may pass for data above the real header.
    if data and names and data[0] < names[0]:
        details = [rows[at] for at in data if at < names[0]]
        if all(len(row.filled) < length or not spelling_of(row.cells[0]).is_number for row in details):
            apart = rows[names[0]].line > rows[names[0] - 1].line + 1
            if apart or all(len(row.filled) <= 2 < length for row in details):
                data = [at for at in data if at > names[0]] or data
    full = [at for at in data if len(rows[at].cells) >= length]
    return (full or data or [len(rows)])[0]


def _is_full(row: Row, length: int) -> bool:
    return len(row.filled) >= max(length - 1, min(length, 2)) and not _RULE.fullmatch(row.text)


def _header_position(
    rows: list[Row], first: int, numeric: list[int], length: int, options: ReadOptions, aligned: bool
) -> int | None:
    if options.header is not None and options.skip is not None:
        return 0 if options.header else None
    if options.header is False:
        return None
    if first < len(rows) and _is_numbered_header(rows[first], rows[first + 1 :], numeric):
        return first
    reach = max((row.reach for row in rows[first : first + 20] if len(row.cells) == length), default=length)
    above = range(first if options.skip is None else min(first, 1))
    candidates = [at for at in above if _may_be_header(rows[at], reach, length, aligned)]
    candidates = [at for at in candidates if not _is_flawed_data(rows[at], numeric)]
    if not candidates:
        return min(first, len(rows) - 1) if options.header else None
    if not numeric:  # nothing but text: the first full row is the header, unless it recurs as data
        return None if not options.header and _recurs(rows[candidates[0]], rows) else candidates[0]

    def merit(at: int) -> tuple[bool, bool, bool, int, int]:
        row = rows[at]
        under_header = at - 1 in candidates and _is_units(row)
        wordy = sum(spelling_of(cell).kind == Kind.WORD for cell in row.cells)
        distinct = min(len(set(row.filled)), reach - (not row.cells[0].strip()), wordy)
        has_numbers, has_words = map(bool, _tally(row, numeric))
        return has_words, not has_numbers, not under_header, distinct + (not row.cells[0].strip()), at

    return max(candidates, key=merit)


def _may_be_header(row: Row, reach: int, length: int, aligned: bool) -> bool:
    if _RULE.fullmatch(row.text) or row.cells[0].startswith("sep="):
        return False
    if aligned and len(row.cells) not in (length - 1, length):
        return False
    if not any(spelling_of(cell).kind == Kind.WORD for cell in row.cells):
        return False
    return reach == 1 or (row.reach > 1 and 2 * len(row.filled) >= min(reach, 5))


def _is_flawed_data(row: Row, numeric: list[int]) -> bool:
    """Rows such as "about 6,17.5" and "Bob,NA" hold words, but they are not names."""
    cells = [row.cells[at].strip() for at in numeric if at < len(row.cells)]
    kinds = [spelling_of(cell).kind for cell in cells if not _YEAR.fullmatch(cell)]
    words = kinds.count(Kind.WORD)
    return sum(kind >= Kind.WHOLE for kind in kinds) >= words if words else any(kinds)


def _recurs(row: Row, rows: list[Row]) -> bool:
    others = [other.cells for other in rows if other is not row and len(other.cells) == len(row.cells)]
    return all(any(cells[at] == cell for cells in others) for at, cell in enumerate(row.cells))


def _is_units(row: Row) -> bool:
    units = sum(bool(_UNIT_CELL.fullmatch(cell)) for cell in row.filled)
    return 2 * units >= len(row.filled) and any(spelling_of(cell).kind == Kind.WORD for cell in row.cells)


def _is_numbered_header(row: Row, below: list[Row], numeric: list[int]) -> bool:
    """Columns called 2019, 2020, … or 0, 1, 2, …, over data that looks nothing like that."""
    named = [at for at in numeric if at < len(row.cells) and re.fullmatch(r"\d{1,4}", row.cells[at].strip())]
    steps = {int(row.cells[right]) - int(row.cells[left]) for left, right in pairwise(named)}
    cells = [other.cells[at].strip() for other in below for at in named if at < len(other.cells)]
    if len(below) < 2 or not steps or len(named) < len(numeric) - 1:
        return False
    if all(_YEAR.fullmatch(row.cells[at].strip()) for at in named):
        in_order = min(steps) > 0 or max(steps) < 0
        return in_order and sum(bool(_YEAR.fullmatch(cell)) for cell in cells) < len(cells) / 4
    counts_up = steps == {1} and int(row.cells[named[0]]) == 0
    if counts_up and not row.cells[0].strip() and below[0].cells[0].strip() == "0":
        return True  # over an unnamed index, as pandas writes it
    labelled = spelling_of(row.cells[0]).kind == Kind.WORD and min(steps) > 0 and len(below) > 4
    return (labelled or (counts_up and len(named) > 2)) and not any(map(str.isdigit, cells))


def _with_gappy_rows(rows: list[Row], first: int, length: int) -> int:
    """With no header, rows such as "?,?,yes" just above the first numbers are data too."""
    while first and not is_comment(row := rows[first - 1]):
        kinds = {spelling_of(cell).kind for cell in row.cells}
        if Kind.WORD in kinds and (len(row.cells) != length or kinds <= {Kind.WORD, Kind.EMPTY}):
            break
        first -= 1
    return first


def _names(header: Row, data: list[Row], length: int) -> list[str]:
    names = [as_typed(cell) for cell in header.cells]
    if len(names) >= length or all(row.reach <= len(names) for row in data):
        return names + [""] * (length - len(names))
    firsts = [row.cells[0].strip() for row in data]
    counts = all(a.isdecimal() and b.isdecimal() and int(a[:18]) < int(b[:18]) for a, b in pairwise(firsts))
    counts = counts and firsts[0] in ("0", "1")
    labels = len(set(firsts)) == len(firsts) and not any(spelling_of(cell).is_number for cell in firsts)
    if len(names) == length - 1 and (counts or labels):
        return ["", *names]  # R writes no name, not even an empty one, above its row names
    message = _(
        "Line {header} names {names} columns, but line {line} has {cells} cells. "
        "Check the delimiter and the header, or skip {header} lines."
    )
    raise InputError(message.format(header=header.line, names=len(names), line=data[0].line, cells=length))
