import csv
import json
import os
import shutil

import pytest
from openpyxl import load_workbook
from playwright.sync_api import sync_playwright

import plainfuse

HOSTILE = "Staff utilise <img src=x onerror=document.title=1> & </script> {{ 7*7 }} tools."
ROWS = [
    ("10", HOSTILE, HOSTILE.replace("utilise", "use")),
    ("9", "The ferry departs hourly.", "The ferry leaves hourly."),
    ("11", "=1+1", None),
    ("12", None, "<b>"),
]


@pytest.fixture(scope="module")
def output(spark, tmp_path_factory):
    folder, rows = (
        tmp_path_factory.mktemp("out"),
        spark.createDataFrame(ROWS, "id string, source string, rewrite string"),
    )
    unguarded = plainfuse.Settings(profile="fast", simplicity=[0, 0.5], guards={"enabled": False})  # or markup is left
    plainfuse.run(spark, rows, folder, settings=unguarded)
    return folder


@pytest.mark.skipif(not (shutil.which("chromium") or os.getenv("CI")), reason="needs chromium on the PATH")
def test_the_report_in_a_browser(command, output):
    assert command("report", "--output", output)[0] == 0
    with sync_playwright() as browsers:
        page, requests = browsers.chromium.launch(executable_path=shutil.which("chromium")).new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((output / "report.html").as_uri())
        assert len(requests) == 1 and page.title().startswith("plainfuse run")
        assert page.locator("thead + tbody tr").last.inner_text().split()[:3] == ["0.50", "3", "67%"]
        assert page.get_by_text("no_source: 1").is_visible()
        page.fill("#search", "STAFF tools")
        (sample,) = page.locator("article:visible").all()
        assert sample.locator(".old").text_content() == HOSTILE
        assert [sample.locator(mark).text_content() for mark in ("del", "ins")] == [" utilise", " use"]
        for width in (1280, 360):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") == width


def test_each_export_has_the_same_rows_in_order(command, output, tmp_path):
    for ending in ("csv", "jsonl", "xlsx"):
        assert command("export", "--output", output, "--to", tmp_path / f"a.{ending}", "--simplicity", 0.5)[0] == 0
    expected = [("9", ROWS[1][2]), ("10", ROWS[0][2]), ("11", "=1+1")]
    lines = map(json.loads, (tmp_path / "a.jsonl").read_text(encoding="utf-8").splitlines())
    assert [(row["id"], row["simplification"]) for row in lines] == expected
    rows = csv.DictReader((tmp_path / "a.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [(row["id"], row["simplification"]) for row in rows] == [*expected[:2], ("11", "'=1+1")]
    cells = load_workbook(tmp_path / "a.xlsx", data_only=True).active.iter_rows(min_row=2, values_only=True)
    assert [(row[0], row[3]) for row in cells] == expected


def test_the_riskiest_come_first_with_their_doubtful_words(command, tmp_path):
    (tmp_path / "in.csv").write_text(
        "id,source,text\n1,Pay £40 now.,Pay £40 now.\n2,Pay £40 now.,Pay £50 now.\n", "utf-8"
    )
    for job in (
        ["check", "--input", tmp_path / "in.csv", "--profile", "fast"],
        ["export", "--to", tmp_path / "a.xlsx"],
        ["export", "--to", tmp_path / "a.csv"],
        ["report"],
    ):
        assert command(*job, "--output", tmp_path / "out")[0] == 0
    first, second = load_workbook(tmp_path / "a.xlsx", rich_text=True).active.iter_rows(min_row=2, values_only=True)
    assert (first[0], second[0]) == ("2", "1") and "50" in first[-1]
    assert [line[0] for line in (tmp_path / "a.csv").read_text("utf-8").splitlines()[1:3]] == ["1", "2"]
    assert [piece.text for piece in first[2] if piece.font.u] == ["50"]
    assert "<ins><mark>50</mark></ins>" in (tmp_path / "out/report.html").read_text("utf-8")


def test_a_folder_with_no_tables_is_named(command, tmp_path):
    for arguments in (["report"], ["export", "--to", tmp_path / "a.csv"]):
        code, _, error = command(*arguments, "--output", tmp_path / "typo")
        assert (code, "typo has no" in error, (tmp_path / "typo").exists()) == (2, True, False)
