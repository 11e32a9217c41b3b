import csv
import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from plainfuse import InputError
from plainfuse.files.records import Expected, read_records

EXPECTED = Expected(("source",), ("id", "rewrite"))
ROWS = [["1", 'Café, "open"\nlate; always.'], ["2", "Shut."]]
CLEAN = 'id,source\n1,"Café, ""open""\nlate; always."\n2,Shut.\n'


def read(content, name="a.csv", format="csv", encoding="utf-8"):
    content = content.encode() if isinstance(content, str) else content
    names, records = read_records(name, content, format, encoding, EXPECTED)
    return list(names), [record.problem or record.cells for record in records]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        " ID , Source " + CLEAN[9:],
        "Notices, by source\n\n,\n" + CLEAN + ",\n\n",
        "sep=;\r\nid;source\r\n1;" + '"Café, ""open""\nlate; always."\r\n2;Shut.',
        'id\tsource\n1\t"Café, ""open""\nlate; always."\n2\tShut.\t\t\n',
        CLEAN.replace("2,", "id,source\n2, "),
    ],
)
def test_ordinary_variants_read_as_the_clean_file(content):
    assert read(content) == (["id", "source"], ROWS)


@given(st.lists(st.text('ab,;\t"\n|é', min_size=1).map("x{}".format), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_whatever_a_csv_writer_saves_is_read_back(texts, separator):
    saved = io.StringIO()
    rows = [[str(number), text] for number, text in enumerate(texts)]
    csv.writer(saved, delimiter=separator).writerows([["id", "source"], *rows])
    assert read(saved.getvalue()) == (["id", "source"], rows)


def test_gzip_and_a_named_encoding():
    assert read(gzip.compress(CLEAN.encode("cp1252")), "a.csv.GZ", encoding="windows-1252")[1] == ROWS


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_is_refused_with_the_flag_to_use(encoding):
    with pytest.raises(InputError, match="--encoding"):
        read(CLEAN.encode(encoding))


def test_a_broken_line_costs_only_itself():
    _, rows = read('id,source\n1,"Never closed.\n2,Fine.\n3,One, two.\n4,"Also fine."')
    assert ["quote" in rows[0], rows[1], "3 cells" in rows[2], rows[3]] == [
        True,
        ["2", "Fine."],
        True,
        ["4", "Also fine."],
    ]


def test_commas_and_quotes_are_text_in_one_column_or_between_tabs():
    assert read('source\nOne, two.\n"Three, four."\n"Stop," she said.')[1] == [
        ["One, two."],
        ["Three, four."],
        ['"Stop," she said.'],
    ]


def test_a_workbook_is_read_from_the_sheet_that_has_the_header():
    book, saved = Workbook(), io.BytesIO()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in [["Our notices"], [], ["ID", "Source"], [1, ROWS[0][1]], [2, "Shut."]]:
        sheet.append(row)
    book.save(saved)
    assert read(saved.getvalue(), "a.xlsx", "xlsx") == (["id", "source"], ROWS)


@pytest.mark.parametrize(
    ("content", "name", "format", "message"),
    [
        ("source,Source\na,b", "a.csv", "csv", "two columns"),
        ("not a zip", "a.xlsx", "xlsx", "damaged"),
        (gzip.compress(CLEAN.encode())[:-12], "a.csv.gz", "csv", "damaged"),
    ],
)
def test_an_unreadable_file_says_why(content, name, format, message):
    with pytest.raises(InputError, match=message):
        read(content, name, format)


def test_a_workbook_with_no_header_lists_its_first_sheets_columns():
    book, saved = Workbook(), io.BytesIO()
    book.active.append(["Ref", "Sentence"])
    book.create_sheet().append(["id", "comment"])
    book.save(saved)
    assert read(saved.getvalue(), "a.xlsx", "xlsx") == (["Ref", "Sentence"], [])
