import docx
import lxml.html
from openpyxl import load_workbook

from plainfuse import formats
from plainfuse.files.input_spec import InputSpec
from plainfuse.people.answers import gather
from plainfuse.spark.jobs.answering import read_answers
from plainfuse.spark.tables.raters import disagreement
from plainfuse.spark.tables.store import Store

BOATS, CARS, VANS = "They purchased two boats prior to May.", "We purchased two cars.", "We purchased two vans."


def fill_in(file, **columns):
    """Type values below the named headings, and return the sheet's rows as they were."""
    book = load_workbook(file)
    header, *rows = book.active.iter_rows(min_row=2)
    before = [{title.value: cell.value for title, cell in zip(header, row, strict=True)} for row in rows]
    for title, value_for in columns.items():
        for row, values in zip(rows, before, strict=True):
            row[list(values).index(title)].value = value_for(values)
    book.save(file)
    return before


INDEX = "a b/_10:30.md"


def test_documents_go_to_an_editor_and_come_back_signed_off(command, table, tmp_path):
    pages, output = tmp_path / "pages", tmp_path / "out"
    (pages / "a b").mkdir(parents=True)
    files = {
        INDEX: f"\ufeff---\nx: {BOATS}\n---\n# Fleet\n\nIt rained. {BOATS}\r\n\r\nWe purchased *two* vans.\n",
        "b.html": f"<nav>{BOATS}</nav><p>{BOATS}<p>{CARS}",
        "logo.png": "",
        "torn.docx": "PK",
        "~$c.docx": "",
    }
    for name, text in files.items():
        (pages / name).write_bytes(text.encode())
    word = docx.Document()
    word.add_paragraph(CARS)
    word.save(pages / "c.docx")

    def job(*arguments):
        code, printed, error = command(*arguments, "--output", output)
        assert code == 0, error
        return printed

    printed = job("simplify-documents", "--input", pages, "--profile", "fast")
    assert "3 processed, 0 already current, 2 rejected" in printed and "1 unreadable_file, as torn.docx" in printed
    job("crowd-export", "--task", "review", "--input", pages, "--to", tmp_path)
    typed = {
        (INDEX, BOATS): "They got two boats before May.",
        (INDEX, VANS): "We got vans.",
    }
    rows = fill_in(tmp_path / "review.xlsx", approved=lambda row: typed.get((row["document"], row["source"])))
    assert len(rows) == 5 and [row["risk"] for row in rows] == sorted((row["risk"] for row in rows), reverse=True)
    row = next(row for row in rows if (row["document"], row["source"]) == (INDEX, BOATS))
    assert (row["line"], row["heading"], row["suggestion"][:11]) == (6, "Fleet", "They bought")
    assert row["context"] == "It rained. […] We purchased two vans." and row["option A"].startswith("They ")
    printed = job("crowd-import", "--input", tmp_path / "review.xlsx", "--profile", "fast")
    assert '"We purchased two vans." in a b/_10:30.md stays as it was' in printed

    # The editor rejects the one tracked change, and saves the file under another name.
    job("export", "--to", tmp_path / "tracked")
    word = docx.Document(tmp_path / "tracked/c.docx")
    assert "".join(word.element.xpath("//w:ins//w:t/text()")).split() == ["bought"]
    word.paragraphs[0].text = CARS
    word.save(tmp_path / "back.docx")
    assert "decisions 1" in job("crowd-import", "--input", tmp_path / "back.docx", "--profile", "fast")
    job("export", "--to", tmp_path / "signed", "--approved-only", "--accept")
    signed = {name: (tmp_path / "signed" / name).read_bytes().decode() for name in (INDEX, "b.html")}
    assert signed == {name: "They got two boats before May.".join(files[name].rsplit(BOATS, 1)) for name in signed}
    assert formats.read((tmp_path / "signed/c.docx").read_bytes(), "word").prose() == CARS

    # The decisions survive an edit to the rest of a page, and the loss of the page that they were made on.
    (pages / "c.docx").unlink()
    (pages / "new.txt").write_text("We purchased two <b> tags.")
    (pages / "b.html").write_text(f"<p>{CARS} {BOATS}<p>We purchased <i>two</i> vans.")
    printed = job("simplify-documents", "--input", pages, "--profile", "fast", "--remove-missing")
    assert "1 id was removed" in printed and "2 were stored already" in printed
    stored = {row["id"]: row["simplification"] for row in table(output, "documents")}
    assert stored["b.html"] == f"<p>{CARS} They got two boats before May.<p>We bought <i>two</i> vans."
    assert stored[INDEX].count("They got two boats") == 1  # its passages were not parsed again, but looked up
    job("report")
    (page,) = lxml.html.parse(output / "report.html").xpath("//details[summary/b='b.html']")
    assert [side.text_content().strip() for side in page.xpath("div[1]/p")] == [
        f"{CARS} {BOATS}",
        f"{CARS} They got two boats before May.",
    ]


def test_rejected_work_stays_out_when_the_headings_are_written_as_words(spark, tmp_path):
    rows = ["Assignment Id,Worker Id,Assignment Status,id,source,rewrite", "A1,W1,Rejected,1,Depart.,Stay."]
    (tmp_path / "a.csv").write_text("\n".join([*rows, "A2,W2,Approved,1,Depart.,Go."]))
    found = gather(read_answers(Store(spark, str(tmp_path / "out")), InputSpec(tmp_path / "a.csv")), "Ann")
    assert found.rewrites == {("1", "W1", "Stay."): None, ("1", "W2", "Go."): {"source": "Depart."}}


def test_a_rater_who_is_far_from_everyone_is_flagged(spark):
    scores = {"close": (5, 1), "near": (4, 2), "split": (3, 0), "far": (1, 1)}
    rows = [(str(n), "S.", "T.", rater, float(a), float(s)) for n in range(5) for rater, (a, s) in scores.items()]
    ratings = spark.createDataFrame(
        rows, "id string, source string, text string, rater string, adequacy double, simplicity double"
    )
    assert [tuple(row) for row in disagreement(ratings).where("lone > 0").collect()] == [("far", 5, 5, 5, True)]
