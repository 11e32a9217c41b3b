import json
import random

import pytest

import plainfuse
from benchmarks.replay import Asked, completion, replaying
from plainfuse import ModelError, Settings
from plainfuse.spark.jobs.serving import Serving

KEY = "sk-not-a-real-key"
THINGS = ("permit", "ticket", "licence")
SOURCES = {thing: f"Residents are required to obtain a {thing} prior to the commencement of work." for thing in THINGS}
PLAIN = {SOURCES[thing]: f"Residents must get a {thing} before work starts." for thing in THINGS}


def reply(asked):
    return PLAIN[asked.passage] if asked.passage else asked.in_the_trial or "OK"


@pytest.fixture
def run(spark, tmp_path):
    def run(things, scope=None, **llm):
        rows = spark.createDataFrame(
            [(f"{n}{t}", SOURCES[t]) for t in things for n in "12"], "id string, source string"
        )
        settings = Settings(profile="fast", candidates="model", llm={"model": "m", "rewrites": 2, **llm})
        return plainfuse.run(spark, rows, tmp_path / "out", settings=settings, **scope or {})

    return run


def test_live_nothing_is_asked_twice_through_a_kill_and_an_outage(run, table, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    down = {SOURCES["licence"]}
    with replaying(lambda asked: (503, {"error": "down"}) if asked.passage in down else reply(asked)) as server:
        with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
            patch.setattr(Serving, "settle", lambda *_: 1 / 0)  # so the answers are in the journal alone
            run(THINGS[:1], url=server.url)
        with pytest.raises(ModelError, match="status 503"):
            run(THINGS, url=server.url, patience=2)
        assert "1licence" not in {row["id"] for row in table(tmp_path / "out", "simplifications")}
        refused, _ = sum(each.passage in down for each in server.asked), down.clear()
        assert run(THINGS, url=server.url)["requests"] >= 3
    assert {row["simplification"] for row in table(tmp_path / "out", "simplifications")} == set(PLAIN.values())
    runs, answers = table(tmp_path / "out", "runs"), 32 + 3 * 3  # the trial; two rewrites and a verdict for each
    assert len(server.asked) - refused == answers == sum(each["requests"] for each in runs)
    assert sum(each["prompt_tokens"] for each in runs) == 100 * answers
    assert {each.key for each in server.asked} == {KEY} and KEY not in str(runs)
    assert not any(KEY.encode() in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())


def test_by_files_until_no_request_is_left(run, table, tmp_path):
    folder, rounds = tmp_path / "batch", []
    foreseen = run(THINGS, {"dry_run": True}, batch=str(folder))
    assert (foreseen["estimated_requests"], folder.exists()) == (13, False)
    while left := run(THINGS, batch=str(folder))["requests_left"]:
        requests = [json.loads(line) for file in folder.glob("requests-*.jsonl") for line in file.open()]
        lines = [
            json.dumps({"custom_id": each["custom_id"], "response": {"body": completion(reply(Asked(each["body"])))}})
            for each in random.Random(0).sample(requests, left)
        ]
        (folder / f"answers-{len(rounds)}.jsonl").write_text("\n".join([*lines, lines[0], lines[1][:50]]))
        rounds.append(left)
    assert (rounds, list(folder.glob("requests-*"))) == ([32 + 6, 3], [])
    assert {row["simplification"] for row in table(tmp_path / "out", "simplifications")} == set(PLAIN.values())
