import io
import zipfile
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from plainfuse import InputError
from plainfuse.files.number_formats import shown_number
from plainfuse.files.records import Expected, read_records

# Each is as SheetJS's formatter, ssf, shows it, less any padding.
SHOWN = [
    (7, "00000", "00007"),
    (1234567, "00000", "1234567"),
    (1.1, "0.00", "1.10"),
    (0.5, "#.00", ".50"),
    (7, '"N-"000', "N-007"),
    (7, r"\N\-000", "N-007"),
    (12345678, "000-00-0000", "012-34-5678"),
    (1234567.5, "#,##0.00", "1,234,567.50"),
    (-1200, "[$£-809]#,##0", "-£1,200"),
    (-1200, "#,##0_);[Red](#,##0)", "(1,200)"),
    (0.07, "0%", "7%"),
    (5, '0.0" mg"', "5.0 mg"),
    (0.1 + 0.2, "General", "0.3"),
    (12.0, "General", "12"),
    (7, "@", "7"),
]


def saved(rows, merges=(), formats=None):
    book, file = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for area in merges:
        book.active.merged_cells.add(area)  # unlike `merge_cells`, this leaves the covered values in the file
    for cell, code in (formats or {}).items():
        book.active[cell].number_format = code
    book.save(file)
    return file.getvalue()


def edited(content, old, new):
    """With a change to its XML, for what openpyxl does not write."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as before, zipfile.ZipFile(file, "w") as after:
        assert any(old in before.read(name) for name in before.namelist())
        for name in before.namelist():
            after.writestr(name, before.read(name).replace(old, new))
    return file.getvalue()


def read(content):
    expected = Expected(("source",), ("id", "rewrite", "rewrites"))
    names, records = read_records("a.xlsx", content, "xlsx", "utf-8", expected)
    return [list(names), *(record.problem or record.cells for record in records)]


@pytest.mark.parametrize(("number", "code", "shown"), SHOWN)
def test_a_number_reads_as_it_is_shown(number, code, shown):
    assert shown_number(number, code) == shown


@pytest.mark.parametrize("code", ["0.00E+00", "# ?/?", "#,##0,", "[<100]0;000"])
def test_other_notations_give_the_plain_number(code):
    assert shown_number(1200.5, code) == "1200.5"


@given(st.decimals(-(10**9), 10**9, places=4), st.sampled_from(["General", "0", "000.0", "#,##0.00", "#.##"]))
def test_a_number_is_never_rounded(number, code):
    assert Decimal(shown_number(float(number), code).replace(",", "")) == number


def test_ids_keep_the_zeros_that_their_format_shows():
    rows = [["id", "source"], [7, "A."], [1.1, "B."], [1.1, "C."]]
    assert [row[0] for row in read(saved(rows, formats={"A2": "00000", "A3": "0.00"}))] == [
        "id",
        "00007",
        "1.10",
        "1.1",
    ]


def test_a_cell_merged_downwards_counts_in_each_of_its_rows():
    rows = [
        ["id", "source", "rewrite"],
        [1, "It commenced.", "It began."],
        [9, None, "It started."],
        [],
        [None, "Shut."],
    ]
    assert read(saved(rows, ["A2:A4", "B2:B4", "C3:C4"]))[1:] == [
        ["1", "It commenced.", "It began."],
        ["1", "It commenced.", "It started."],
        ["", "Shut.", ""],
    ]


def test_a_title_merged_across_the_columns_is_no_source():
    rows = [["Source"], ["id", "source"], ["Part 1", "covered"], [1, "Shut."]]
    assert read(saved(rows, ["A1:B1", "A3:B3"])) == [["id", "source"], ["Part 1", ""], ["1", "Shut."]]


@pytest.mark.parametrize(
    ("below", "names"),
    [(["by Ann", "by Bo"], ["rewrites", "rewrite_2"]), (["Rewrite 1", "Rewrite 2"], ["rewrite_1", "rewrite_2"])],
)
def test_a_header_of_two_rows_names_every_column(below, names):
    rows = [["ID", "Source", "Rewrites"], [None, None, *below], [1, "It commenced.", "It began.", "It started."]]
    assert read(saved(rows, ["A1:A2", "B1:B2", "C1:D1"])) == [
        ["id", "source", *names],
        ["1", "It commenced.", "It began.", "It started."],
    ]


def test_an_error_spoils_its_row_only_in_a_column_that_is_read():
    rows = [["id", "source", "Rewrite 1", "owner"], [1, "#N/A"], [2, "A.", "#REF!"], [3, "B.", None, "#N/A"]]
    assert read(saved(rows))[1:] == [
        "cell B2 holds the error #N/A",
        "cell C3 holds the error #REF!",
        ["3", "B.", "", "#N/A"],
    ]


def test_a_formula_gives_its_stored_result_or_spoils_its_row():
    by_library = edited(saved([["id", "source"], ["=A9", "Shut."]]), b"<f>A9</f><v></v>", b"<f>A9</f><v/>")
    with_a_zero = edited(by_library, b"<v/>", b"<v>0</v>")
    for content in (by_library, with_a_zero):
        assert read(content)[1].startswith("cell A2 is a formula that was never calculated")
    assert read(edited(with_a_zero, b' fullCalcOnLoad="1"', b""))[1] == ["0", "Shut."]
    assert read(edited(by_library, b"<v/>", b"<v>5</v>"))[1] == ["5", "Shut."]
    assert read(edited(by_library, b'<c r="A2"', b'<c r="A2" t="str"'))[1] == ["", "Shut."]


def test_a_sheet_with_broken_xml_says_so():
    with pytest.raises(InputError, match="damaged"):
        read(edited(saved([["source"], ["Shut."]]), b"</sheetData>", b""))
