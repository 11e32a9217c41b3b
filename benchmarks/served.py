"""A served model as the writer: python -m benchmarks.served DATA files|live|throughput [FOLDER] [--set JSON]

`files` is one run of `llm.batch` over official test sentences. Answer FOLDER/batch/requests-*.jsonl and run it again,
until it writes FOLDER/outputs.json for a blind reading. `live` does the same in one run, with `llm.url` in --set,
or with a real server that it starts for --gguf.
`throughput` times the job against a replay server that takes a second to answer.
"""

import argparse
import json
import tempfile
import time
from collections import defaultdict
from contextlib import nullcontext
from pathlib import Path

import numpy as np

import plainfuse
from benchmarks.llama_server import serving
from benchmarks.reading import by_domain
from benchmarks.replay import Asked, replaying
from benchmarks.taught import rewrites
from plainfuse.backends.chat.exchange import tokens_in
from plainfuse.proposers.protocol import Brief
from plainfuse.proposers.served.replies import tidied
from plainfuse.proposers.served.writing import writer_requests
from plainfuse.settings import Settings, with_changes
from plainfuse.spark.deploy.session import session


def run(sources: list[str], output: Path, settings: Settings) -> dict:
    rows = session().createDataFrame([(str(at), each) for at, each in enumerate(sources)], "id string, source string")
    return plainfuse.run(session(), rows, output, settings=settings)


def quality(data: Path, folder: Path, count: int, settings: Settings, split: str = "test") -> None:
    rows = by_domain(data, split, count)
    sources = [row["source"] for row in rows]
    if left := run(sources, folder / "tables", settings)["requests_left"]:
        print(f"{left:,} requests wait in {settings.llm.batch}")
        return
    results, answers = (
        session().read.format("delta").load(f"{folder}/tables/{name}").collect()
        for name in ("simplifications", "answers")
    )
    replies = {row["request"]: row["reply"] for row in answers}
    firsts = (replies.get(writer_requests(Brief(source), settings)[0].key) for source in sources)
    systems = {
        "its first answer": [tidied(source, reply or source) for source, reply in zip(sources, firsts, strict=True)],
        "ours": [row["simplification"] for row in sorted(results, key=lambda row: int(row["id"]))],
    }
    outputs = {"sources": sources, "domains": [row["domain"] for row in rows], "systems": systems}
    (folder / "outputs.json").write_text(json.dumps(outputs, indent=1))
    tokens = (sum(row[name] or 0 for row in answers) / count for name in ("prompt_tokens", "completion_tokens"))
    print("For each sentence: {:.1f} requests, {:.0f} tokens in and {:.0f} out".format(len(answers) / count, *tokens))


def throughput(data: Path, count: int, settings: Settings) -> None:
    """The server answers with sound rewrites of validation sentences, so the judge has real work."""
    written = defaultdict(list)
    for each in rewrites(data, "held-out/valid.jsonl"):
        written[each.source].append(each.text)

    def reply(asked: Asked) -> str:
        return written[asked.passage][asked.body["seed"] % 3] if asked.passage else asked.in_the_trial or "OK"

    sources, seconds = list(written)[:count], {}
    for delay in (1, 0):
        with replaying(reply, delay) as server, tempfile.TemporaryDirectory() as scratch:
            served = with_changes(settings, {"llm.url": server.url})
            if not seconds:
                run(list(written)[-4:], Path(scratch, "warm"), served)
                server.periods.clear()
            started = time.monotonic()
            run(sources, Path(scratch, "timed"), served)
            seconds[delay] = time.monotonic() - started
        came, answered = np.array(server.periods).T
        in_flight = [((came <= at) & (at < answered)).sum() for at in came]
        print(
            f"Delay {delay} s: {len(sources) / seconds[delay]:.1f} sentences a second; {len(came):,} requests in "
            f"{seconds[delay]:.0f} s; in flight when one came: {np.median(in_flight):.0f} at the median, "
            f"{max(in_flight)} at most; a sentence has {np.mean(list(map(tokens_in, sources))):.0f} tokens"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("way", choices=("files", "live", "throughput"))
    parser.add_argument("folder", type=Path, nargs="?", default=Path("served"))
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--split", choices=("valid", "test"), default="test")
    parser.add_argument("--set", type=json.loads, default={}, help="settings, as JSON with dotted keys")
    parser.add_argument("--gguf", type=Path, help="a model for llama-server")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    batch = {"llm.batch": str(args.folder / "batch")} if args.way == "files" else {}
    with serving(args.gguf, args.folder / "server.log") if args.gguf else nullcontext(batch) as reached:
        chosen = with_changes(Settings(), {"llm.model": "strong"} | reached | args.set)
        if args.way == "throughput":
            throughput(args.data, args.count, chosen)
        else:
            quality(args.data, args.folder, args.count, chosen, args.split)
