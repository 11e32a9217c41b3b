"""Real files through `plainfuse.formats`: python -m benchmarks.formats DATA [--office FOLDER]

DATA holds format-samples and public-service-pages. With --office, the Word samples are written into a new FOLDER, once
with forced edits and once by `simplify-documents` and `export`. LibreOffice and pandoc, which must be on the path, then
open them. The exit code is 1 if anything is amiss.
"""

import argparse
import gc
import json
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from io import BytesIO
from pathlib import Path
from random import Random
from statistics import fmean
from typing import NamedTuple

import docx

from benchmarks.format_office import forced_exports, office, real_exports
from benchmarks.format_oracles import faults, forced_edits
from plainfuse import formats
from plainfuse.formats import word_review

SEEDS = 3
MOST_GROWTH = 12  # for ten times the input
SENTENCE = "The applicant in case {} must furnish the requisite documents to the council."


class Sample(NamedTuple):
    group: str
    name: str
    format: str
    content: str | bytes


def samples(data: Path) -> Iterator[Sample]:
    for example in json.loads((data / "format-samples/commonmark-0.31.2.json").read_text("utf-8")):
        yield Sample("CommonMark examples", str(example["example"]), "markdown", example["markdown"])
    for folder in ("format-samples/docx", "format-samples/html", "public-service-pages"):
        for file in sorted((data / folder).iterdir()):
            if format := formats.format_of(file.name):
                content = file.read_bytes()
                yield Sample(folder, file.name, format, content if format == "word" else content.decode())


def round_trips(all_samples: list[Sample]) -> Iterator[str]:
    groups: dict[str, Counter[str]] = {}
    for group, name, format, content in all_samples:
        document = formats.read(content, format)
        counts = groups.setdefault(group, Counter())
        counts.update(piece.kind for piece in document.pieces)
        is_unchanged = document.edited({}) == content
        found = [] if is_unchanged else ["changed with no edits"]
        for seed in range(SEEDS):
            edits = forced_edits(document, Random(f"{name} {seed}"))
            found += faults(content, format, document, edits)
            counts.update(forced=len(edits), written=len(document.accepted(edits)))
        counts.update(files=1, unchanged=is_unchanged, sound=not found)
        yield from (f"{group} {name}: {fault}" for fault in found[:1])
    print("| samples | files | unchanged | sound when edited | edits written | sentences | editable | quoted | fixed |")
    for group, counts in groups.items():
        prose = counts["sentence"] + counts["quotation"] + counts["fixed"]
        shares = " | ".join(f"{counts[kind] / prose:.1%}" for kind in ("sentence", "quotation", "fixed"))
        files = f"{counts['files']} | {counts['unchanged']} | {counts['sound']}"
        print(f"| {group} | {files} | {counts['written']:,} of {counts['forced']:,} | {prose:,} | {shares} |")


def _word_file(sentences: list[str], style: str | None) -> bytes:
    document, file = docx.Document(), BytesIO()
    last = document.add_paragraph()
    for sentence in sentences:
        last.insert_paragraph_before(sentence).style = style
    document.save(file)
    return file.getvalue()


SHAPES: dict[str, tuple[str, Callable[[list[str]], str | bytes]]] = {
    "Markdown items": ("markdown", lambda lines: "".join(f"- {line}\n" for line in lines)),
    "Markdown paragraphs": ("markdown", "\n\n".join),
    "Markdown, one paragraph": ("markdown", "\n".join),
    "text items": ("text", lambda lines: "".join(f"(a) {line}\n" for line in lines)),
    "text paragraphs": ("text", "\n\n".join),
    "HTML items": ("html", lambda lines: "<ul>" + "".join(f"<li>{line}" for line in lines) + "</ul>"),
    "HTML paragraphs": ("html", lambda lines: "".join(f"<p>{line}</p>" for line in lines)),
    "Word items": ("word", lambda lines: _word_file(lines, "List Bullet")),
    "Word paragraphs": ("word", lambda lines: _word_file(lines, None)),
}


def _seconds(content: str | bytes, format: str) -> float:
    """Processor time to read a file, reword two pieces in three, drop the third, and read a review of it."""
    gc.collect()
    start = time.process_time()
    document = formats.read(content, format)
    texts = (piece.text.replace("furnish the requisite", "send the") for piece in document.pieces)
    edits = {number: text if number % 3 else None for number, text in enumerate(texts)}
    edited = document.edited(edits, dict.fromkeys(edits, "Check this."))
    if isinstance(content, bytes) and isinstance(edited, bytes):
        word_review.decisions(content, edited)
    return time.process_time() - start


def growth() -> Iterator[str]:
    print("| input | seconds for 300 | for 3,000 | ratio |")
    for shape, (format, build) in SHAPES.items():
        contents = [build([SENTENCE.format(number) for number in range(count)]) for count in (300, 3_000)]
        # Ten small runs take as long as a large one, so a busy machine slows both alike.
        rounds = [
            (fmean(_seconds(contents[0], format) for _ in range(10)), _seconds(contents[1], format)) for _ in range(4)
        ]
        small, large = map(min, zip(*rounds, strict=True))
        print(f"| {shape} | {small:.3f} | {large:.2f} | {large / small:.1f} |", flush=True)
        if large > MOST_GROWTH * small:
            yield f"{shape}: ten times the input costs {large / small:.1f} times as much"


def main(data: Path, folder: Path | None) -> int:
    found = [*round_trips(list(samples(data))), *growth()]
    if folder:
        files = data / "format-samples/docx"
        found += office("forced edits", list(forced_exports(files)), folder / "forced")
        found += office("export", list(real_exports(files, folder)), folder / "exported")
    print(*found, sep="\n")
    return int(bool(found))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--office", type=Path, metavar="FOLDER")
    arguments = parser.parse_args()
    sys.exit(main(arguments.data, arguments.office))
