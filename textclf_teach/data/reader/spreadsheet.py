"""xlsx, xls and ods workbooks."""

import io
import re
import zipfile
import zlib

from textclf_teach.data.reader.sheet import Row, Sheet, as_text, one_of

LARGEST_UNPACKED = 500 * 10**6
MOST_CELLS = 50 * 10**6

XLSX_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?r="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)>')
ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[\s/>])([^>]*)>")
ODS_REPEAT = re.compile(rb'-repeated="(\d{1,12})"')


def read_spreadsheet(content: bytes, name: str, wanted: str | None) -> Sheet:
    """Return the rows of the sheet asked for, or of the only one that holds a table."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if content.startswith(b"PK"):
            _check_size(zipfile.ZipFile(io.BytesIO(content)), name)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = {title: workbook.get_sheet_by_name(title) for title in workbook.sheet_names}
    except (CalamineError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error):
        raise ValueError(
            f"{name} cannot be opened as a spreadsheet. It may be damaged, locked with a password, "
            "or another kind of file. Save the data as CSV or xlsx."
        ) from None
    grids = {title: sheet.to_python() for title, sheet in sheets.items()}
    tables = [
        title
        for title, grid in grids.items()
        if sum(sum(as_text(cell) != "" for cell in row) > 1 for row in grid[:100]) > 2
    ]
    title = one_of(grids, wanted, tables or list(grids)[:1], name)
    first_row = 1 + (sheets[title].start or (0, 0))[0]
    sheet = Sheet([Row(*row) for row in enumerate(grids[title], start=first_row)], unit="row")
    sheet.notes += [f"Only the sheet {title!r} was read."] * (len(sheets) > 1)
    return sheet


def _check_size(archive: zipfile.ZipFile, name: str) -> None:
    """Refuse a small file that would fill the memory. A sheet is loaded as a full rectangle."""
    if sum(entry.file_size for entry in archive.infolist()) > LARGEST_UNPACKED:
        raise ValueError(
            f"{name} unpacks to more than the limit of {LARGEST_UNPACKED // 10**6} MB."
        )
    cells = 0
    for entry in archive.namelist():
        if "worksheets/" in entry or entry == "content.xml":
            with archive.open(entry) as file:
                xml = file.read(LARGEST_UNPACKED)
            cells += _ods_extent(xml) if entry == "content.xml" else _xlsx_extent(xml)
    if cells > MOST_CELLS:
        raise ValueError(
            f"{name} spans more than the limit of {MOST_CELLS // 10**6} million cells. Delete any "
            "stray cell far below or to the right of the table, or save the sheet as CSV."
        )


def _xlsx_extent(xml: bytes) -> int:
    height, columns = 0, {b"A"}
    for cell in XLSX_CELL.finditer(xml):
        height = max(height, int(cell[2]))
        columns.add(cell[1])
    last = max(columns, key=lambda letters: (len(letters), letters))
    return height * sum((letter - 64) * 26**power for power, letter in enumerate(last[::-1]))


def _ods_extent(xml: bytes) -> int:
    total = row = column = height = width = 0
    for tag in ODS_TAG.finditer(xml):
        repeat = int(found[1]) if (found := ODS_REPEAT.search(tag[2])) else 1
        if tag[1] == b"table":
            total, row, height, width = total + height * width, 0, 0, 0
        elif tag[1] == b"table-row":
            row, column = row + repeat, 0
        else:
            column += repeat
            if b"value-type" in tag[2]:
                height, width = row, max(width, column)
    return total + height * width
