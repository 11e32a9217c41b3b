"""The speed of `audit`, in processor time: python -m benchmarks.audit DATA [--spark | --findings]

The pages are the official sentences, 40 to a page and five to a paragraph. --spark times the whole command in a
session that has run it once, with the JVM and the workers. --findings prints findings to read.
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from functools import partial
from html import escape
from io import StringIO
from pathlib import Path

import psutil

from benchmarks.taught import official
from plainfuse import Settings, formats
from plainfuse.commands.cli import main
from plainfuse.files.folders import opened
from plainfuse.pipeline.audit.auditing import Audit, audit

LISTS: dict[str, Callable[[Sequence[str]], str]] = {
    "markdown": lambda items: "".join(f"- {item}\n" for item in items),
    "text": lambda items: "".join(f"{number % 90 + 1}. {item}\n" for number, item in enumerate(items)),
    "html": lambda items: "<ul>" + "".join(f"<li>{escape(item)}</li>" for item in items) + "</ul>",
}


def pages_of(sentences: Sequence[str]) -> list[str]:
    paragraphs = [" ".join(sentences[at : at + 5]) for at in range(0, len(sentences), 5)]
    return ["\n\n".join(paragraphs[at : at + 8]) for at in range(0, len(paragraphs), 8)]


def audited(content: str | bytes, format: str = "markdown") -> Audit:
    return audit(formats.read(content, format), Settings())


def seconds(work: Callable[[], object]) -> float:
    """Of this process and all that it started."""

    def spent() -> float:
        family = psutil.Process().children(recursive=True)
        return time.process_time() + sum(sum(each.cpu_times()[:4]) for each in family)

    before = spent()
    work()
    return spent() - before


def compare(label: str, sentences: int, small: Callable[[], object], large: Callable[[], object]) -> None:
    tenth, whole = seconds(small), seconds(large)
    print(f"| {label} | {sentences:,} | {whole:.1f} | {sentences / whole:,.0f} | {whole / tenth:.1f} |", flush=True)


def without_spark(sentences: Sequence[str]) -> None:
    audited(" ".join(sentences[-200:]))  # loads the word lists
    small, large = pages_of(sentences[:400]), pages_of(sentences[400:4_400])
    compare("pages", 4_000, lambda: list(map(audited, small)), lambda: list(map(audited, large)))
    for format, listed in LISTS.items():
        # The same items ten times, so that only their number differs.
        few, many = (partial(audited, listed(list(sentences[:300]) * times), format) for times in (1, 10))
        compare(f"items of one {format} list", 3_000, few, many)


def with_spark(sentences: Sequence[str], scratch: Path) -> None:
    def command(name: str, pages: Sequence[str]) -> Callable[[], None]:
        (scratch / name).mkdir()
        for number, page in enumerate(pages):
            (scratch / name / f"{number}.md").write_text(page, encoding="utf-8")

        def run() -> None:
            with redirect_stdout(StringIO()):
                if code := main(["audit", "--input", f"{scratch}/{name}", "--output", f"{scratch}/{name}-out"]):
                    raise SystemExit(code)

        return run

    pages = pages_of(sentences[:12_000])
    command("first", pages[-4:])()
    compare("the command", 12_000, command("small", pages[:30]), command("large", pages))


def findings(folder: Path) -> None:
    for file in sorted(folder.iterdir()):
        text, format, _, content = opened(file.name, file.read_bytes())
        done = audited(content or text, format)
        for finding, seen in zip(done.findings, done.excerpts, strict=True):
            print(f"{file.name}:{seen.line}\t{finding.kind}\t{seen.before}[[{seen.words}]]{seen.after}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--spark", action="store_true")
    parser.add_argument("--findings", nargs="?", const="public-service-pages", metavar="FOLDER", help="inside DATA")
    args = parser.parse_args()
    if args.findings:
        findings(args.data / args.findings)
    else:
        print("| what | sentences | core-seconds | sentences a core-second | times the cost of a tenth |")
        sources = [row["source"] for row in official(args.data)]
        with tempfile.TemporaryDirectory() as folder:
            if args.spark:
                with_spark(sources, Path(folder))
            else:
                without_spark(sources)
