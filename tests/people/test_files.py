import csv
import html

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from plainfuse import InputError
from plainfuse.files.document_paths import paths_for, write_document
from plainfuse.files.folders import encoded, opened
from plainfuse.files.records import Expected, read_records
from plainfuse.files.sheets import Column, write_sheet
from plainfuse.files.writing import write_csv
from plainfuse.people.answers import Answer, gather
from plainfuse.people.tasks import Task, as_html, write_tasks
from plainfuse.ranking.sampling import best_of_each_decile
from plainfuse.text.marks import marked_changes

AWKWARD = ['R&D says "x < 5" ${y} 😀', "=1+1", "@home", "a\x0bb _x0041_", "#N/A", "007"]
REVIEW = Task("review", "7", "Payment commences in June.", "Payment starts in June.")


def answers(*rows, task=None, author="Writer"):
    return gather(
        [Answer(f"line {n}", "a.xlsx", {"id": "1"} | row, task) for n, row in enumerate(rows, start=2)], author
    )


@given(st.text(st.characters(exclude_categories=["Cs", "Cc", "Cn"]) | st.sampled_from("${}=&<\n")))
def test_a_task_value_is_plain_ascii_that_a_page_shows_as_the_text(text):
    value = as_html(text)
    assert html.unescape(value) == text
    assert value.isascii() and not set(value) & set('<>"$\n') and not value.startswith(tuple("=+-@"))


def test_text_comes_back_from_a_sheet_unchanged_and_is_never_a_formula(tmp_path):
    _, table, sheet = write_tasks("rewrite", [Task("rewrite", "1", text) for text in AWKWARD], tmp_path)
    assert {cell.data_type for cell in load_workbook(sheet).active["B"][2:]} == {"s"}
    _, records = read_records("a.xlsx", sheet.read_bytes(), "xlsx", "utf-8", Expected(("source",)))
    assert [record.cells[1] for record in records] == AWKWARD
    assert list(csv.reader(table.read_text().splitlines()))[2][1] == "&#61;1+1"


def test_a_text_too_long_for_a_cell_is_refused_and_the_old_file_stays(tmp_path):
    (tmp_path / "a.xlsx").write_text("old")
    with pytest.raises(InputError, match="32,767 characters"):
        write_sheet(tmp_path / "a.xlsx", [Column("text")], [["x" * 40_000]])
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_csv_marks_what_a_spreadsheet_would_compute(tmp_path):
    write_csv(tmp_path / "a.csv", ["a", "b"], [["=1+1", -2], [" @x", "a=b"]])
    assert (tmp_path / "a.csv").read_text(encoding="utf-8-sig").splitlines() == ["a,b", "'=1+1,-2", "' @x,a=b"]


@given(st.lists(st.lists(st.sampled_from(["a", "A", ".md", ".txt", "/", "..", "\\", "é"]), min_size=1).map("".join)))
def test_each_document_has_a_path_of_its_own_inside_the_folder(ids):
    paths = list(paths_for(dict.fromkeys(ids, "markdown")).values())
    assert len(set(paths)) == len(set(ids))
    for path in paths:
        assert not path.is_absolute() and ".." not in path.parts and "\\" not in str(path)
        assert set(path.parents).isdisjoint(paths)


def test_a_document_never_replaces_another_text(tmp_path):
    for _ in range(2):
        write_document(tmp_path / "tax/rates.md", b"# Rates\r\n")
    with pytest.raises(InputError, match="there already"):
        write_document(tmp_path / "tax/rates.md", b"Other")
    assert (tmp_path / "tax/rates.md").read_bytes() == b"# Rates\r\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "Café".encode("utf-8-sig")),
        ("a.txt", "Café".encode("utf-16")),
        ("a.htm", b"<meta charset=latin1>Caf\xe9"),
    ],
)
def test_a_document_is_written_in_the_encoding_that_it_had(name, content):
    text, format, encoding, _ = opened(name, content)
    assert text.endswith("Café") and encoded(text, format, encoding) == content


@given(st.text("ab .,\n'"), st.text("ab .,\n'"), st.integers(0, 5))
def test_marked_changes_spell_both_texts_and_mark_what_is_doubted(before, after, start):
    pieces = marked_changes(before, after, [{"side": "text", "start": start, "end": start + 2}])
    spelt = ["".join(each.text for each in pieces if each.change != side) for side in ("new", "cut")]
    assert spelt == [before, after]
    assert "".join(each.text for each in pieces if each.is_doubtful) == after[start : start + 2]


def test_deciles():
    assert best_of_each_decile(range(25)) == [0, 2, 5, 7, 10, 12, 15, 17, 20, 22]
    assert (best_of_each_decile("abc"), best_of_each_decile([])) == (["a", "b", "c"], [])


@pytest.mark.parametrize(
    ("statuses", "is_kept"), [("Submitted", True), ("Submitted Rejected", False), ("Rejected Approved", True)]
)
def test_rejected_work_is_left_out_whichever_download_comes_first(statuses, is_kept):
    row = {"id": "1", "source": "Leave.", "rewrite": "Go.", "author": "W1", "assignment": "A1"}
    for order in (statuses.split(), statuses.split()[::-1]):
        found = answers(*(row | {"status": status} for status in order)).rewrites
        assert found == {("1", "W1", "Go."): {"source": "Leave."} if is_kept else None}


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("Yes.", "Pay starts in June."),
        ("NO", REVIEW.source),
        ("We pay from June.", "We pay from June."),
        ("withdraw", None),
    ],
)
def test_what_an_editor_types(typed, text):
    (approval,) = answers({"approved": typed, "suggestion": "Pay starts in June."}, task=REVIEW).approvals.values()
    assert (approval and approval["text"]) == text


@pytest.mark.parametrize(
    ("offered", "typed", "text", "is_shared"),
    [
        (REVIEW.text, "B", "We pay from June.", True),
        (REVIEW.text, "We pay\nin June.", "We pay in June.", True),
        ("", "yes", "", False),
        ("", "no", REVIEW.source, False),
    ],
)
def test_what_an_editor_types_for_a_passage_of_a_document(offered, typed, text, is_shared):
    task = Task("review", "a.md", REVIEW.source, offered, occurrence="1 of 1")
    (decision,) = answers({"approved": typed, "option_b": "We pay from June."}, task=task).decisions.values()
    assert (decision["text"], decision["is_shared"]) == (text, is_shared)


@pytest.mark.parametrize(
    ("rows", "task", "message"),
    [
        *(
            ([{"approved": remark}], REVIEW, "line 2: approved says")
            for remark in ("n/a", "-", "TBC.", "check June", "Yes, looks good.", "ask the legal team", "✅")
        ),
        ([{"source": "A.", "text": "B.", "adequacy": score} for score in "15"], None, "line 3: Writer answered this"),
        ([{"approved": "no"}, {"approved": "We pay from June."}], REVIEW, "line 3: an earlier row"),
        ([{"source": "A.", "text": "B.", "adequacy": "6"}], None, "line 2: adequacy is '6'"),
        ([{"task": "t1", "rewrite": "B."}], None, "task is unknown"),
    ],
)
def test_a_doubtful_answer_is_refused_with_its_line(rows, task, message):
    with pytest.raises(InputError, match=message):
        answers(*rows, task=task)


def test_an_answer_needs_a_name():
    with pytest.raises(InputError, match="--author"):
        answers({"source": "A.", "text": "B.", "adequacy": "4"}, author=None)


def test_no_under_reject_rejects_nothing_and_a_removed_task_does_not_hold_up_the_rest():
    task, says = Task("rewrite", "1", "Depart."), {"task": "t1", "rewrite": "Go.", "reject": "FALSE"}
    found = gather([Answer("line 2", "a.xlsx", says, task), Answer("line 3", "a.xlsx", says, None)], "Writer")
    assert found.rewrites == {("1", "Writer", "Go."): {"source": "Depart."}}
    assert (found.answered_anew, found.passed_over["unknown or removed tasks"]) == ({("1", "Writer")}, 1)
