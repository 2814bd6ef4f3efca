"""Excel workbooks."""

import datetime
import zipfile

import numpy as np
import openpyxl
import pytest
import xlwt

from model import limits
from model.data.reading import ReadOptions, read_file
from model.limits import InputError


@pytest.fixture
def book():
    """A cover sheet, then a table that starts at C4 under a title."""
    book = openpyxl.Workbook()
    book.active["A1"] = "Read me"
    sheet = book.create_sheet("数据")
    sheet["C2"] = "Survey"
    rows = [
        ["x", "share", "day", "passed"],
        [1.234, 0.1 + 0.7, datetime.date(2020, 1, 2), True],
        [2.345, "#DIV/0!", datetime.date(2020, 1, 3), False],
        ["Total", 0.8],
    ]
    for line, row in enumerate(rows, 4):
        for column, value in enumerate(row, 3):
            sheet.cell(line, column, value)
    return book


def read(book, folder, **options):
    book.save(folder / "book.xlsx")
    return read_file(folder / "book.xlsx", ReadOptions(**options))


@pytest.mark.parametrize("options", [{}, {"sheet": "2"}, {"sheet": "数据"}, {"decimal": ","}, {"skip": 3}])
def test_the_table_is_found(book, tmp_path, options):
    reading = read(book, tmp_path, **options)
    x, share, day, passed = reading.table.columns
    assert reading.sheets == ("Sheet", "数据") and reading.detected.sheet == "数据"
    assert reading.table.lines.tolist() == [5, 6]
    assert x.values.tolist() == [1.234, 2.345]
    np.testing.assert_equal(share.values, [0.1 + 0.7, np.nan])
    assert day.labels == ("2020-01-02", "2020-01-03") and passed.labels == ("False", "True")
    assert [aside.line for aside in reading.asides] == [2, 7]


def test_unknown_sheet(book, tmp_path):
    with pytest.raises(InputError, match="Sheet, 数据"):
        read(book, tmp_path, sheet="other")


def test_empty(tmp_path):
    with pytest.raises(InputError, match="empty"):
        read(openpyxl.Workbook(), tmp_path)


def test_huge_range(book, tmp_path):
    book["数据"]["XFD1048576"] = 1
    with pytest.raises(InputError, match="1,048,576 rows"):
        read(book, tmp_path)


def test_too_large_unzipped(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 10_000)
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", " " * 20_000)
    with pytest.raises(InputError, match="Unzipped"):
        read_file(tmp_path / "big.xlsx")


def test_cut_short(book, tmp_path):
    path = tmp_path / "cut.xlsx"
    book.save(path)
    path.write_bytes(path.read_bytes()[:2000])
    with pytest.raises(InputError, match="damaged"):
        read_file(path)


def test_the_old_xls_format(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("成绩")
    for line, cells in enumerate([["Class 3"], [], ["学时", "score"], [1.5, 52], [2.25, "NA"], [4, 81]]):
        for place, cell in enumerate(cells):
            sheet.write(line, place, cell)
    book.save(tmp_path / "old.xls")
    table = read_file(tmp_path / "old.xls").table
    assert table.names == ("学时", "score")
    np.testing.assert_array_equal([column.values for column in table.columns], [[1.5, 2.25, 4], [52, np.nan, 81]])
