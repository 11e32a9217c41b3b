"""Edited Word files, as LibreOffice and pandoc open them."""

import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.format_oracles import forced_edits
from plainfuse import formats
from plainfuse.commands import cli
from plainfuse.formats import word_review
from plainfuse.formats.word import Word


class Export(NamedTuple):
    name: str
    source: bytes
    edits: dict[int, str | None]
    tracked: bytes
    clean: bytes


def forced_exports(files: Path) -> Iterator[Export]:
    """Two sentences in three are mangled, and one in twenty is dropped. Fixed pieces and some edits have a note."""
    for file in sorted(files.glob("*.docx")):
        content = file.read_bytes()
        document = Word(content)
        texts = forced_edits(document, Random(0))
        chosen = [number for number in texts if document.pieces[number].kind == "sentence" and number % 3 != 2]
        edits = document.accepted({at: None if at % 20 == 19 else f"So {texts[at]} now." for at in chosen})
        fixed = [number for number, piece in enumerate(document.pieces) if piece.kind == "fixed"]
        notes = dict.fromkeys([*list(edits)[::5], *fixed], "Check this <&> sentence.")
        yield Export(file.name, content, edits, document.edited(edits, notes), document.edited(edits, tracked=False))


def real_exports(files: Path, folder: Path) -> Iterator[Export]:
    """What the commands write for a folder of Word files."""
    for command in (
        ["simplify-documents", "--input", str(files), "--profile", "fast"],
        ["export", "--to", str(folder / "tracked")],
        ["export", "--to", str(folder / "clean"), "--accept"],
        ["export", "--to", str(folder / "documents.jsonl")],
    ):
        if code := cli.main([*command, "--output", str(folder / "tables")]):
            sys.exit(code)
    rows = {row["id"]: row for row in map(json.loads, (folder / "documents.jsonl").read_bytes().splitlines())}
    for file in sorted(files.iterdir()):
        passages = enumerate(rows[file.name]["sentences"])
        edits = {at: each["simplification"] for at, each in passages if each["simplification"] != each["source"]}
        tracked, clean = ((folder / version / file.name).read_bytes() for version in ("tracked", "clean"))
        yield Export(file.name, file.read_bytes(), edits, tracked, clean)


def _pandoc(content: bytes, changes: str) -> str:
    command = ["pandoc", "--from=docx", f"--track-changes={changes}", "--to=plain", "--wrap=none", "--columns=100000"]
    text = subprocess.run(command, input=content, check=True, capture_output=True).stdout.decode()
    return " ".join(re.sub(r"[-=]{3,}", "", text).split())  # a table's rules are as long as its cells


def office(title: str, exports: list[Export], folder: Path) -> Iterator[str]:
    (folder / "saved").mkdir(parents=True)
    for export in exports:
        (folder / f"tracked-{export.name}").write_bytes(export.tracked)
        (folder / f"clean-{export.name}").write_bytes(export.clean)
    convert = ["soffice", "--headless", "--convert-to", "docx:MS Word 2007 XML", "--outdir", str(folder / "saved")]
    subprocess.run([*convert, *folder.glob("*.docx")], check=True, capture_output=True)
    counts: Counter[str] = Counter()
    for name, source, edits, tracked, clean in exports:
        saved = [folder / "saved" / f"{version}-{name}" for version in ("tracked", "clean")]
        if not all(file.exists() for file in saved):
            yield f"{title}, {name}: LibreOffice did not open it"
            continue
        saved_tracked, saved_clean = (file.read_bytes() for file in saved)
        stamped = word_review.origin(saved_tracked), word_review.changed_pieces(saved_tracked)
        is_named = stamped == (word_review.fingerprint(source), set(edits))
        holds = {
            "rejecting in pandoc gives the source's text": _pandoc(tracked, "reject") == _pandoc(source, "reject"),
            "names its source and its changes after a save": is_named or not edits,
        }
        if None not in edits.values():  # pandoc keeps the bullet of an item whose deletion it accepts
            is_alike = _pandoc(tracked, "accept") == _pandoc(clean, "accept")
            holds["drops nothing, and accepting in pandoc gives the clean file's text"] = is_alike
        yield from (f"{title}, {name}: it is not so that {claim}" for claim, is_so in holds.items() if not is_so)
        counts.update({"files that LibreOffice opened": 1, "files with changes": int(bool(edits))})
        counts.update({**holds, "changed pieces": len(edits)})
        pending, accepted = (word_review.decisions(source, file, edits) for file in (saved_tracked, saved_clean))
        for number, piece in enumerate(formats.read(source, "word").pieces):
            counts["pieces"] += 1
            counts["read rightly, all pending"] += pending.get(number) == (None if number in edits else piece.text)
            counts["read rightly, all accepted"] += accepted.get(number) == (edits.get(number, piece.text) or "")
    print(*(f"| {title} | {name} | {count:,} |" for name, count in counts.items()), sep="\n", flush=True)
