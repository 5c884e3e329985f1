"""Workbooks as a spreadsheet would save them, and a look at their cells."""

from openpyxl import Workbook, load_workbook


def save_workbook(path, rows, **other_sheets):
    """A cell is a value, or a value and its number format."""
    book = Workbook()
    sheets = [(book.active, rows), *((book.create_sheet(n), r) for n, r in other_sheets.items())]
    for sheet, its_rows in sheets:
        for number, row in enumerate(its_rows, 1):
            for column, given in enumerate(row, 1):
                value, form = given if isinstance(given, tuple) else (given, None)
                cell = sheet.cell(number, column, value)
                cell.number_format = form or cell.number_format
    book.save(path)
    return path


def read_records(path):
    """The first sheet's rows by heading. None of its cells may be a formula."""
    rows = list(load_workbook(path).worksheets[0].iter_rows())
    assert {cell.data_type for row in rows for cell in row} <= set("snbd")
    headings, *values = ([cell.value for cell in row] for row in rows)
    return [dict(zip(headings, row, strict=True)) for row in values]
