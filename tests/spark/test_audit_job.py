import docx
import lxml.html


def test_a_folder_is_audited_again_only_where_it_changed(command, table, tmp_path):
    pages, out, glossary = tmp_path / "pages", tmp_path / "out", tmp_path / "glossary.csv"
    pages.mkdir()
    glossary.write_text("term,replacement\nclaimant,<b>you</b>\n")
    (pages / "<i>.md").write_text("# Fees 😀\n\nThe claimant pays prior to May. It was denied.\n", encoding="utf-8")
    (pages / "b.html").write_text("<nav>Obtain it.</nav><p>Pay prior <b>to</b> June.</p>")
    (pages / "damaged.docx").write_bytes(b"PK")
    (pages / "logo.png").write_bytes(b"\x89PNG")
    word = docx.Document()
    word.add_paragraph("Ask the DWP for help.")
    word.save(pages / "c.docx")
    arguments = ("audit", "--input", pages, "--output", out, "--glossary", glossary, "--fail-over", 5)

    code, printed, errors = command(*arguments)
    assert code == 1 and "5 findings and 1 text that could not be read" in errors
    rows = {row["id"]: row for row in table(out, "audits")}
    assert {id: [(f.kind, row["source"][f.start : f.end]) for f in row["findings"]] for id, row in rows.items()} == {
        "<i>.md": [("house_style", "claimant"), ("jargon", "prior to"), ("passive", "was denied")],
        "b.html": [("jargon", "prior <b>to")],
        "c.docx": [("abbreviation", "DWP")],
    }

    (pages / "c.docx").unlink()
    (pages / "<i>.md").write_text("The claimant pays prior to May.")
    code, printed, _ = command(*arguments, "--remove-missing")
    assert code == 0 and "1 processed, 1 already current" in printed and "3 findings in 2 pages" in printed
    page = lxml.html.parse(out / "audit.html").getroot()

    def cells(section):
        return [[cell.text_content() for cell in row] for row in page.xpath(f"//*[@id='{section}']//tbody/tr")]

    assert page.xpath("//summary/b/text()") == ["1. <i>.md", "2. b.html"]
    assert cells("terms") == [
        ["prior to", "jargon", "2", "2", "“prior to” is jargon; try: before"],
        ["claimant", "house style", "1", "1", "house style has “<b>you</b>” for “claimant”"],
    ]
    # 5 findings in 10 + 4 + 5 words, and then 3 in 6 + 4.
    assert [row[1:3] for row in cells("trend")] == [["26.3", "3"], ["30.0", "2"]]
    assert "damaged.docx" in page.get_element_by_id("rejects").text_content()


def test_a_table_for_simplify_can_be_audited_too(command, tmp_path):
    (tmp_path / "rows.csv").write_text("id,source\n1,Pay prior to May.\n2,Pay now.\n")
    code, printed, _ = command("audit", "--input", tmp_path / "rows.csv", "--output", tmp_path / "out", "--dry-run")
    assert code == 0 and "2 rows: 2 new" in printed
    assert not (tmp_path / "out").exists()
