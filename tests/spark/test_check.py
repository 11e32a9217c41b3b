import csv

SOURCE = "Pay the £40 fee prior to 5 May."


def test_check_is_incremental_and_fails_over_a_count(command, table, tmp_path):
    def run(rows, most):
        with (tmp_path / "in.csv").open("w", encoding="utf-8") as file:
            csv.writer(file, delimiter=";").writerows([("ID", "Original", "Text"), *rows])
        paths = ["--input", tmp_path / "in.csv", "--output", tmp_path / "out", "--column", "source=Original"]
        return command("check", *paths, "--profile", "fast", "--fail-over", most)

    rows = [("same", SOURCE, SOURCE), ("wrong", SOURCE, "Pay the £50 fee before 5 May."), ("empty", SOURCE, "")]
    code, _, error = run(rows, 1)
    assert (code, "2 rows fail" in error) == (1, True)
    code, output, _ = run([rows[0], ("empty", SOURCE, SOURCE)], 0)  # the row that fails is of an earlier input
    assert (code, "1 processed, 1 already current" in output) == (0, True)
    stored = {row["id"]: row for row in table(tmp_path / "out", "checks")}
    assert {id: (row["risk"], row["passed"]) for id, row in stored.items()} == {
        "same": (0, True),
        "wrong": (1, False),
        "empty": (0, True),
    }
    wrong = stored["wrong"]
    assert ("number", "50") in [(each.kind, wrong[each.side][each.start : each.end]) for each in wrong["findings"]]
