import plainfuse
from benchmarks.trials.harness import write_rows
from plainfuse import Settings
from plainfuse.proposers.builtin.controls import control_of
from plainfuse.proposers.builtin.writing import written


def test_train_rewriter_learns_a_house_style(command, tmp_path):
    def pair(thing):
        return f"The {thing} is very large.", f"The {thing} is mighty big."

    rows = [*map(pair, ["box", "van", "hall", "dog"]), ("It is safe.", "It is not safe.")]
    write_rows(tmp_path / "pairs.csv", [("source", "simplification"), *rows])
    adapter = tmp_path / "ours.npz"
    arguments = ["--input", tmp_path / "pairs.csv", "--output", adapter, "--epochs", 16, "--start-from", "rewriter"]
    code, output, _ = command("train-rewriter", *arguments)
    assert (code, output.splitlines()[0]) == (0, "Training on 4 pairs that the guards pass.")
    source, wanted = pair("garden")
    models = Settings(models={"rewriter": str(adapter)}).models
    assert list(*written([source], [control_of(source, wanted)], models)) == [wanted]


def test_train_checker_learns_what_its_labels_call_a_fault(command, tmp_path):
    def pair(thing):
        return f"You may purchase a {thing}.", f"You may buy a {thing}."

    rows = [(*pair(thing), "false", "buy") for thing in ("permit", "ticket", "van")]
    rows += [(source, source.replace("may", "can"), "ok", "") for source, *_ in rows]
    write_rows(tmp_path / "labels.csv", [("source", "text", "fault", "text_words"), *rows])
    model = tmp_path / "ours.npz"
    assert command("train-checker", "--input", tmp_path / "labels.csv", "--output", model, "--epochs", 12)[0] == 0
    before, after = (
        plainfuse.check(*pair("bin"), settings=Settings(models={"checker": name})) for name in ("checker", str(model))
    )
    assert (before.passed, after.passed) == (True, False)
