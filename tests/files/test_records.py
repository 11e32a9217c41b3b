import csv
import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from plainfuse import InputError
from plainfuse.files.reading import HAS_NUL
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
        f"```csv\n{CLEAN}```\n\n",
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


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_another_encoding_is_refused_with_the_flag_to_use(encoding):
    text = CLEAN if encoding == "cp1252" else CLEAN.replace("é", "e")  # which is then valid as UTF-8 too
    with pytest.raises(InputError, match="--encoding"):
        read(text.encode(encoding))


@pytest.mark.parametrize(
    ("content", "format", "expected"),
    [
        ('id,source\n1,"One\ntwo.\0"\n2,Shut.', "csv", [HAS_NUL, ["2", "Shut."]]),
        ("Open.\0\0\0\nShut.", "text", [HAS_NUL, ["Shut."]]),
    ],
)
def test_a_nul_costs_its_row_and_is_not_blamed_on_the_encoding(content, format, expected):
    assert read(content, format=format)[1] == expected


def test_a_broken_line_costs_only_itself():
    _, rows = read('id,source\n1,"Never closed.\n2,Fine.\n3,One, two.\n4,"Also fine."')
    assert ["quote" in rows[0], rows[1], "3 cells" in rows[2], rows[3]] == [
        True,
        ["2", "Fine."],
        True,
        ["4", "Also fine."],
    ]


@pytest.mark.parametrize("separator", ["\t", ",", ";", ", "])
@pytest.mark.parametrize("ids", [("1", "2", "3", "4"), ("N-9", "N-10", "N-11", "N-12")])
def test_two_stray_quotes_do_not_join_the_rows_between_them(separator, ids):
    texts = ['"Stop here.', "Fine.", 'The pipe is 12"', "Last."]
    rows = [list(row) for row in zip(ids, texts, strict=True)]
    _, (first, *others) = read("\n".join(map(separator.join, [["id", "source"], *rows])))
    assert "closes on line 4" in first
    assert others == rows[1:]


@pytest.mark.parametrize(
    "content",
    [
        'source\trewrite\n"Stop here.\tHalt.\nFine.\tGood.\nIt is 12"\tA foot.',
        'id,source\nparking,"Stop, please.\nbins,Fine.\n\npipes,It is 12"',
        'id\tsource\trewrite\n1\t"Stop here.\n2\tFine.\tGood.\n3\tIt is 12"',
        'id\tsource\n1.\t"Stop here.\n2.\tFine.\n3.\tIt is 12"',
        'id\tsource\n\t"Stop here.\n\tFine.\n\tIt is 12"',
        'id,line,source\n1,100,"Stop here.\n1,101,Fine.\n1,102,It is 12"',
    ],
)
def test_joined_rows_are_found_without_numbered_ids_and_among_short_or_empty_rows(content):
    _, (first, second, third) = read(content)
    assert ("look like rows" in first, "Fine." in second, 'It is 12"' in third) == (True, True, True)


@pytest.mark.parametrize(
    "rows",
    [
        [["1", '"Stop here.', "Halt."], ["2", "Fine.", "Good."], ["3", "A foot.", 'It is 12"']],
        [["1", '"Stop here.', 'It is 12"']],
        [["1", '"Stop here.', "Halt."], ["2", 'It is 12"', "A foot."], ["3", 'Say "no" now.', "Refuse."]],
    ],
)
def test_quotes_are_text_where_no_quoting_program_can_have_saved_the_tsv(rows):
    assert read("\n".join(map("\t".join, [["id", "source", "rewrite"], *rows])))[1] == rows


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("id", ["7", "parking"])
@pytest.mark.parametrize("order", [(0, 1), (1, 0), (0, 1, 2), (0, 2, 1)])
@pytest.mark.parametrize(
    "text",
    [
        "Dear Sir,\nThank you, and goodbye.",
        "Fees rise.\n1,000,000 people pay; most are old.",
        "It began in\n2020, we think.",
        "You must:\n•\tpay\n•\tsign",
        "You must:\n1.\tpay\n2.\tsign",
        "One paragraph.\n\n\tAnother, indented.",
    ],
)
def test_real_cells_of_several_lines_stay_whole(separator, id, order, text):
    saved = io.StringIO()
    header, row = ([cells[at] for at in order] for cells in (["id", "source", "rewrite"], [id, text, "Plain."]))
    csv.writer(saved, delimiter=separator).writerows([header, row])
    assert read(saved.getvalue()) == (header, [row])


def test_commas_and_quotes_are_text_in_one_column_or_between_tabs():
    assert read('source\nOne, two.\n"Three, four."\n"Stop," she said.')[1] == [
        ["One, two."],
        ["Three, four."],
        ['"Stop," she said.'],
    ]


@pytest.mark.parametrize(
    ("content", "names", "cells"),
    [
        (',source\n0,"One, two."', ["column_1", "source"], ["0", "One, two."]),  # as pandas saves its index
        ('source,\n"One, two.",', ["source", "column_2"], ["One, two.", ""]),
        ("source;;\nOne, two.;;", ["source", "column_2", "column_3"], ["One, two.", "", ""]),
    ],
)
def test_a_column_with_no_name_is_not_part_of_the_only_named_one(content, names, cells):
    assert read(content) == (names, [cells])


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
