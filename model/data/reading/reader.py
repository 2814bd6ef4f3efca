"""The steps of a reading, in order."""

import os
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice, takewhile
from pathlib import Path

from model import limits
from model.data.reading.asides import find_asides
from model.data.reading.columns import (
    Draft,
    choose_decimal,
    finished,
    number_column,
    text_column,
    unique_names,
)
from model.data.reading.delimiters import choose_delimiter
from model.data.reading.grid import Grid, Row, check_size, joined
from model.data.reading.heading import Heading, find_heading
from model.data.reading.numbers import numbers_in
from model.data.reading.options import Aside, Reading, ReadOptions
from model.data.reading.text import SPACES, WIDE_SPACES, Text, split
from model.data.table import Table
from model.i18n import _
from model.limits import InputError
from model.long_work import Report, stage, unwatched

_DETECT = ReadOptions()
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx, .xls: a file's name can mislead
_LISTED = 1_000  # lines above the table that are listed


def read_file(path: str | os.PathLike[str], options: ReadOptions = _DETECT, progress: Report = unwatched) -> Reading:
    """Read a CSV, TSV, TXT, XLSX or XLS file."""
    _check(options)
    data = _contents(Path(path))
    if data.startswith(_WORKBOOK_STARTS):
        return _read_workbook(data, options, progress)
    try:
        return _read_lines(Text(data), options, progress)
    except UnicodeError:
        message = _("The file is damaged, or mixes text encodings. Save it again as CSV in UTF-8.")
        raise InputError(message) from None


def read_text(text: str, options: ReadOptions = _DETECT, progress: Report = unwatched) -> Reading:
    """Read pasted text."""
    _check(options)
    _check_length(len(text))
    return _read_lines(Text(text.encode(errors="replace"), "utf_8_sig"), options, progress)


def decode_file(path: Path) -> str:
    """A file's text as it stands, for what is not a table."""
    data = _contents(path)
    return data.decode(Text(data).encoding, errors="replace")


def _check(options: ReadOptions) -> None:
    if options.decimal not in (None, ".", ","):
        raise InputError(_("The decimal mark must be “.” or “,”."))
    if not 0 <= (options.skip or 0) <= limits.FILE_BYTES:
        raise InputError(_("The number of lines to skip must be 0 or more, and within the file."))


def _check_length(size: int) -> None:
    if size > limits.FILE_BYTES:
        message = _("The data is larger than the limit of {limit} MB.")
        raise InputError(message.format(limit=limits.FILE_BYTES // 2**20))


def _contents(path: Path) -> bytes:
    try:
        if not path.exists():
            raise InputError(_("There is no file “{path}”.").format(path=path))
        if not path.is_file():
            raise InputError(_("“{path}” is a folder or a device, not a file.").format(path=path))
        _check_length(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise InputError(_("Cannot read “{path}”: {cause}.").format(path=path, cause=error.strerror)) from error


def _read_lines(text: Text, options: ReadOptions, progress: Report) -> Reading:
    skip = options.skip or 0
    lines = text.head(skip)
    delimiter = choose_delimiter(lines, options)
    rows = split(lines, skip + 1, delimiter)[0]
    heading = _heading(rows, options, aligned=delimiter in (SPACES, WIDE_SPACES))
    if heading.header:  # refuses a header whose open quote takes in the rows below
        at = heading.header.line - skip - 1
        split(lines[at : at + 1], heading.header.line, delimiter, rest=lines[at + 1 :])
    above = [Row(at, [line]) for at, line in enumerate(text.above(min(heading.start - 1, _LISTED)), 1)]
    above = [row for row in above if row.text.strip(delimiter + '" ')]
    grids = text.grids(heading.start - 1, delimiter, len(heading.names), stage(progress, 0, 0.5))
    reading = _read_table(grids, heading, above, options, delimiter, progress)
    return replace(reading, detected=replace(reading.detected, sheet=None, delimiter=delimiter))


def _read_workbook(data: bytes, options: ReadOptions, progress: Report) -> Reading:
    from model.data.reading.workbook import Workbook

    book = Workbook(data, options, stage(progress, 0, 0))
    heading = _heading(book.head(options.skip or 0), options, aligned=False)
    above = list(islice(takewhile(lambda row: row.line < heading.start, book.rows(0)), _LISTED))
    grids = book.grids(heading.start - 1, len(heading.names), stage(progress, 0, 0.5))
    reading = _read_table(grids, heading, above, options, None, progress)
    detected = replace(reading.detected, sheet=book.sheet, delimiter=None)
    return replace(reading, detected=detected, sheets=book.sheets)


def _heading(rows: list[Row], options: ReadOptions, *, aligned: bool) -> Heading:
    if not rows and options.skip:
        raise InputError(_("There is nothing below line {line}.").format(line=options.skip))
    if not rows:
        raise InputError(_("There is no data: the file or text is empty."))
    check_size(0, max(len(row.cells) for row in rows))
    return find_heading(rows, options, aligned=aligned)


def _read_table(
    grids: Iterable[Grid],
    heading: Heading,
    above: list[Row],
    options: ReadOptions,
    delimiter: str | None,
    progress: Report,
) -> Reading:
    grid = joined(grids, len(heading.names))
    drafts, grid, asides = _drafts(grid, heading, stage(progress, 0.5, 0.9))
    numeric = [draft for draft in drafts if draft.is_numeric(options)]
    decimal = choose_decimal(numeric, grid.lines, options, delimiter)
    table, units = _table(drafts, grid, options, decimal, stage(progress, 0.9, 1))
    for name in (*(options.number_columns or ()), *(options.text_columns or ())):
        table.column(name)  # refuses a name that is not there
    top = heading.header.line if heading.header else heading.start
    asides += [Aside(row.line, row.text, _("above the table")) for row in above if row.line < top]
    if heading.units:
        asides.append(Aside(heading.units.line, heading.units.text, _("a row of units")))
    return Reading(
        table,
        replace(options, decimal=decimal, header=heading.header is not None, skip=top - 1),
        asides=tuple(sorted(asides, key=lambda aside: aside.line)),
        units=units,
    )


def _drafts(grid: Grid, heading: Heading, progress: Report) -> tuple[list[Draft], Grid, list[Aside]]:
    """The columns and the grid without the rows that are not data, and those rows."""
    numbers = []
    for cells in grid.columns:
        numbers.append(numbers_in(cells))
        progress(len(numbers) / len(grid.columns))
    is_data, asides = find_asides(grid, numbers, heading)
    if not is_data.all():
        for at in range(len(numbers)):  # in place, so that only one column is ever held twice
            grid.columns[at], numbers[at] = grid.columns[at][is_data], numbers[at].only(is_data)
        lines = grid.lines[is_data]
        kept = set(lines.tolist()) if grid.misfits else set()
        grid = Grid(grid.columns, lines, {line: row for line, row in grid.misfits.items() if line in kept})
    used = [at for at, name in enumerate(heading.names) if name or numbers[at].kinds.any()]
    if not used:
        raise InputError(_("No table was found."))
    places = range(used[0], used[-1] + 1)  # empty margins are not columns
    names = unique_names([heading.names[at] for at in places])
    drafts = [
        Draft(name, heading.header is not None and not heading.names[at], grid.columns[at], numbers[at])
        for at, name in zip(places, names, strict=True)
    ]
    return drafts, grid, asides


def _table(
    drafts: list[Draft], grid: Grid, options: ReadOptions, decimal: str | None, progress: Report
) -> tuple[Table, dict[str, str]]:
    """The table, and the unit of each column that was written with one."""
    columns, units = [], {}
    for position, draft in enumerate(drafts):
        if draft.is_numeric(options):
            column, units[draft.name] = number_column(draft, grid.lines, decimal or draft.numbers.decimal or ".")
        else:
            column = text_column(draft, grid.lines)
        unnamed_first = position == 0 and draft.unnamed
        columns.append(finished(column, unnamed_first=unnamed_first, misfits=list(grid.misfits.values())))
        progress((position + 1) / len(drafts))
    return Table(tuple(columns), grid.lines), {name: unit for name, unit in units.items() if unit}
