import json
import socket
import time

import pytest

from benchmarks.replay import completion, replaying
from plainfuse import InputError, Settings
from plainfuse.backends.chat import batch_files, client
from plainfuse.backends.chat.client import Allowance, live_client
from plainfuse.backends.chat.exchange import Answer, looked_up, request
from plainfuse.settings import Llm

KEY = "sk-not-a-real-key"


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(client, "_LONGEST_PAUSE", 0.01)


def requests(count, model="m"):
    return [request(str(n), model, [("user", str(n))], Llm(), 10, temperature=0, seed=0) for n in range(count)]


def asked(url, count=1, allowance=None, **llm):
    with live_client(Llm(url=url, model="m", **llm), allowance or Allowance(KEY)) as asking:
        answers = asking.ask(requests(count))
        return [answers.get(each.key) for each in requests(count)], asking.outage


@pytest.mark.parametrize(
    "fault",
    [
        (429, {"error": {"message": "slow down"}}, {"retry-after-ms": 20}),
        (500, {}),
        (503, {"error": "loading"}),
        completion(""),
        completion(None),
        completion("<think>and on"),
        completion("<think>Hm.</think>\n"),
        completion("Half", "abort"),
        {"choices": []},
    ],
)
def test_a_passing_fault_is_retried(fault):
    replies = iter([fault, fault, "Fine."])
    with replaying(lambda _: next(replies)) as server:
        (answer,), outage = asked(server.url)
    assert (answer.reply, answer.waited > 0, outage, server.asked[0].key) == ("Fine.", True, None, KEY)


@pytest.mark.parametrize(
    ("reply", "kept"),
    [
        (completion("<think>Hm.</think>\n Fine."), ("Fine.", None)),
        (completion("Hm.</think>Fine.", None, reasoning_content="Hm."), ("Fine.", None)),
        (completion("\nFine.\n\n</think>"), ("Fine.", None)),
        (completion("Fi", "length"), ("", "cut_off")),
        (completion(None, refusal="No."), ("", "refused")),
        (completion("Fi", "content_filter"), ("", "filtered")),
        ((400, {"error": {"code": "content_filter"}}), ("", "filtered")),
        ((400, {"error": {"type": "exceed_context_size_error"}}), ("", "too_long")),
    ],
)
def test_only_a_whole_reply_is_kept_and_a_fault_of_one_passage_ends_no_run(reply, kept):
    with replaying(lambda _: reply) as server:
        (answer,), outage = asked(server.url)
    assert ((answer.reply, answer.problem), outage, len(server.asked)) == (kept, None, 1)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ((401, {"error": {"message": f"Incorrect API key: {KEY}"}}), "check OPENAI_API_KEY"),
        ((404, {"error": {"message": "no model m"}}), "check llm.model"),
        ((429, {"error": {"type": "insufficient_quota"}}), "insufficient_quota"),
        ((500, {"error": "out of memory"}), "out of memory"),
        (completion(""), "empty"),
    ],
)
def test_a_lasting_fault_is_an_outage_that_names_its_cause_and_not_the_key(fault, cause):
    with replaying(lambda _: fault) as server:
        answers, outage = asked(server.url, 3, patience=0.3)
    assert answers == [None] * 3 and cause in outage and KEY not in outage


def test_a_server_that_hangs_or_is_down_is_an_outage():
    with replaying(lambda _: "Late.", delay=3) as server:
        assert "does not answer" in asked(server.url, patience=0.2)[1]
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert "Connection error" in asked(f"http://127.0.0.1:{closed.getsockname()[1]}/v1", patience=0.2)[1]


@pytest.mark.parametrize(("count", "probes"), [(3, 0), (1, 1)])
def test_one_request_that_always_fails_costs_only_itself(count, probes):
    with replaying(lambda each: (500, {}) if each.last == "0" else "Fine.") as server:
        answers, outage = asked(server.url, count)
    assert ([each.problem for each in answers], outage) == (["failed", None, None][:count], None)
    assert sum(each.last == "Say OK." for each in server.asked) == probes


def test_a_lone_request_is_given_up_before_patience_runs_out(monkeypatch):
    monkeypatch.setattr(client, "_TRIES", 10_000)
    with replaying(lambda each: (500, {}) if each.last == "0" else "Fine.") as server:
        (answer,), outage = asked(server.url, patience=1.5)
    assert (answer.problem, outage) == ("failed", None)


def test_a_server_that_breaks_after_its_first_answers_is_an_outage():
    first, *later = requests(3)
    with (
        replaying(lambda each: "Fine." if each.last == "0" else (500, {})) as server,
        live_client(Llm(url=server.url, model="m", patience=0.7), Allowance()) as asking,
    ):
        assert (len(asking.ask([first])), asking.ask(later)) == (1, {})
    assert "status 500" in asking.outage


def test_fields_that_a_reasoning_model_refuses_are_changed():
    def reply(each):
        refused = [name for name in ("max_tokens", "temperature") if name in each.body]
        return (400, {"error": {"message": f"Unsupported parameter: '{refused[0]}'"}}) if refused else "Fine."

    with replaying(reply) as server:
        assert asked(server.url)[0][0].reply == "Fine."
    assert server.asked[-1].body["max_completion_tokens"] == 210


def test_a_process_keeps_to_its_share_of_the_limits(tmp_path):
    with replaying(lambda _: "Fine.", delay=0.3) as server:
        asked(server.url, 8, Allowance(share=0.5), concurrency=8)
    assert max(sum(came <= at < left for came, left in server.periods) for at, _ in server.periods) == 4
    with replaying(lambda _: "Fine.") as server:
        started = time.time()
        asked(server.url, 5, Allowance(share=0.5), requests_per_minute=1200)
        assert server.periods[-1][0] - started >= 0.4
        # Each is allowed 215 tokens and spends 110.
        answers, outage = asked(server.url, 9, Allowance(tokens=600, journal=tmp_path / "journal"))
    assert (sum(map(bool, answers)), outage) == (4, None)
    assert sorted(json.loads(line)["request"] for line in (tmp_path / "journal").open()) == sorted(
        each.request for each in answers if each
    )


@pytest.mark.parametrize(
    ("options", "refused", "name", "limits"),
    [
        ({}, (), "max_tokens", [210, 1_920]),
        ({}, ["max_tokens"], "max_completion_tokens", [210, 1_920]),
        ({"max_completion_tokens": 4_000}, (), "max_completion_tokens", [4_000, 9_500]),
        ({"max_completion_tokens": 4_000, "max_tokens": None}, (), "max_completion_tokens", [4_000, 9_500]),
        ({"max_completion_tokens": None}, (), "max_tokens", [210, 1_920]),
    ],
)
def test_a_cut_off_reply_is_asked_for_once_more_with_more_room(options, refused, name, limits):
    first = request("", "m", [], Llm(options=options), 10)
    answers = {first.key: Answer(first.key, problem="cut_off")}
    again = looked_up(first, answers)
    assert [each.sent(refused) for each in (first, again)] == [{"model": "m", "messages": [], name: n} for n in limits]
    assert looked_up(first, answers | {again.key: Answer(again.key, problem="cut_off")}).problem == "cut_off"


def test_with_no_limit_to_raise_a_cut_off_reply_is_final():
    first = request("", "m", [], Llm(options={"max_tokens": None}), 10)
    assert looked_up(first, {first.key: Answer(first.key, problem="cut_off")}).problem == "cut_off"


def test_a_limit_on_tokens_that_no_request_fits_is_an_error():
    small, large = requests(3), request("", "m", [], Llm(), 800)  # of 215 tokens each, and of 1,000
    assert list(batch_files.affordable([large, *small], 430)) == small[:2]
    assert list(batch_files.affordable([], 430)) == []
    with pytest.raises(InputError, match="is 430, and one request may take 1,000"):
        list(batch_files.affordable([large], 430))


def test_request_files_hold_one_model_each_and_replace_the_earlier_ones(tmp_path, monkeypatch):
    monkeypatch.setattr(batch_files, "_MOST_REQUESTS", 2)
    assert batch_files.write_requests(tmp_path, [*requests(3), *requests(1, "n")]) == 4
    models = [[json.loads(line)["body"]["model"] for line in file.open()] for file in sorted(tmp_path.iterdir())]
    assert models == [["m", "m"], ["m"], ["n"]]
    assert (batch_files.write_requests(tmp_path, []), list(tmp_path.iterdir())) == (0, [])


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ({"response": {"status_code": 200, "body": completion("Fine.")}, "error": None}, ("Fine.", None)),
        ({"response": None, "error": {"code": "batch_expired"}}, None),
        ({"response": {"status_code": 500, "body": None}, "error": "crashed"}, None),
        ({"response": {"status_code": 400, "body": {"error": {"code": "content_filter"}}}}, ("", "filtered")),
        ({"response": {"body": completion("Fine.") | {"usage": {"prompt_tokens": float("inf")}}}}, None),
        ({"custom_id": "another program's", "response": {"body": completion("Fine.")}}, None),
    ],
)
def test_an_answer_file_may_hold_errors_and_torn_lines(line, kept):
    text = json.dumps({"custom_id": requests(1)[0].key} | line)
    answer = batch_files.answer_on(text)
    assert (answer and (answer.reply, answer.problem), batch_files.answer_on(text[:-9])) == (kept, None)


def test_a_key_in_the_address_is_refused_and_not_repeated():
    with pytest.raises(InputError, match="OPENAI_API_KEY") as refusal:
        Settings(llm={"url": f"https://me:{KEY}@example.org/v1"})
    assert KEY not in str(refusal.value)
