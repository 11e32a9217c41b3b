import json

from benchmarks.trials.harness import write_rows
from tests.people.test_loop import fill_in

PAYMENT, FERRY = "Payment commences on 5 June.", "The ferry departs hourly."


def test_rewrites_ratings_and_approvals_go_out_as_files_and_come_back(command, table, tmp_path):
    texts, output = tmp_path / "in.csv", tmp_path / "out"
    write_rows(texts, [("ID", "Page No.", "Source"), ("z", "=2", PAYMENT), ("a", "10", FERRY)])

    def job(*arguments):
        code, printed, error = command(*arguments, "--output", output)
        assert code == 0, error
        return printed

    def simplified():
        job("simplify", "--input", texts, "--profile", "fast")
        return {
            row["id"]: (row["simplification"], row["status"], row["warning"])
            for row in table(output, "simplifications")
        }

    # An old batch, with no ids: one assignment twice, and one that was rejected.
    batch = [("A1", "W1", "Approved", PAYMENT, "Payment starts on 5 June.")] * 2 + [
        ("A2", "W2", "Submitted", PAYMENT, "Payment begins on 5 June."),
        ("A3", "W3", "Approved", PAYMENT, "Payment starts on 6 June."),
        ("A4", "W4", "Rejected", FERRY, "The boat goes hourly."),
        ("A5", "W5", "Approved", "R&amp;D &copy", "Go."),
    ]
    header = ("AssignmentId", "WorkerId", "AssignmentStatus", "Input.sentence", "Answer.simplification")
    write_rows(tmp_path / "batch.csv", [header, *batch])
    for _ in range(2):
        assert job("crowd-import", "--input", tmp_path / "batch.csv").startswith("6 rows read: rewrites 4, rejected 1")
    sources = {row["author"]: row["source"] for row in table(output, "rewrites")}
    assert sources == {"W1": PAYMENT, "W2": PAYMENT, "W3": PAYMENT, "W5": "R&D &copy"}
    assert simplified()["z"][0] == "Payment starts on 5 June."

    job("crowd-export", "--task", "rate", "--sampling", "winners", "--to", tmp_path)
    likes = {"adequacy": lambda row: 5, "simplicity": lambda row: 2 if "begins" in row["text"] else -1}
    assert "Payment starts on 6 June." not in [row["text"] for row in fill_in(tmp_path / "rate.xlsx", **likes)]
    job("crowd-import", "--input", tmp_path / "rate.xlsx", "--author", "editor")
    assert simplified()["z"][0] == "Payment begins on 5 June."
    figures = json.loads(
        command("evaluate", "--input", output / "simplifications", "--ratings", output / "ratings", "--json")[1]
    )
    assert figures["output"] == figures["oracle"] and figures["leads"]["simplicity_of_oracle_over_output"]["p"] == 1

    job("crowd-export", "--task", "review", "--input", texts, "--to", tmp_path, "--in-order")
    rows = fill_in(tmp_path / "review.xlsx", approved=lambda row: "We pay from 9 June." if row["ID"] == "z" else "yes")
    assert [(row["ID"], row["Page No."]) for row in rows] == [("z", "=2"), ("a", "10")]
    assert rows[0]["changes"] == "Payment commences begins on 5 June."
    assert 'Stopped "Payment starts on 6 June." (number' in rows[0]["notes"]
    assert "Warning: z is approved" in job("crowd-import", "--input", tmp_path / "review.xlsx", "--profile", "fast")
    write_rows(texts, [("id", "source"), ("z", PAYMENT), ("a", "The ferry departs daily.")])
    results = simplified()
    assert results["z"][:2] == ("We pay from 9 June.", "approved") and "number" in results["z"][2]
    assert "daily" in results["a"][0] and results["a"][1] != "approved"
