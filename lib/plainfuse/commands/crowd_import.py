"""Store people's rewrites, ratings and approvals, from Turkle, Mechanical Turk, a sheet or a reviewed Word file."""

import argparse
import re
from collections.abc import Iterator
from itertools import islice
from textwrap import shorten
from typing import TYPE_CHECKING

from plainfuse.commands import options
from plainfuse.reports.plurals import count_of
from plainfuse.settings import Llm, Settings, with_changes

if TYPE_CHECKING:
    from plainfuse.people.answers import Answers

_CHECKED = 200  # approvals that the guards read at once; the next run has them read all


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input(parser, "results, filled-in sheets, or reviewed .docx files")
    options.add_tables(parser)
    parser.add_argument("--author", metavar="NAME", help="for answers that name nobody")
    options.add_settings(parser, "profile")


def main(args: argparse.Namespace) -> None:
    spec, settings = options.input_spec(args), options.settings_from(args)

    from plainfuse.people.answers import gather
    from plainfuse.spark.deploy.session import session
    from plainfuse.spark.jobs import reviewing
    from plainfuse.spark.jobs.answering import read_answers, store_answers
    from plainfuse.spark.tables.run_log import has_used_best
    from plainfuse.spark.tables.store import Store

    store = Store(session(), args.output)
    files, others = reviewing.word_files(spec)
    if files:
        answers, read = reviewing.returned_answers(store, files, args.author), count_of(len(files), "Word file")
        answers.passed_over["other files, which were not read"] = others
    else:
        rows = read_answers(store, spec)
        answers, read = gather(rows, args.author), count_of(len(rows), "row")
    flagged = store_answers(store, answers, settings)
    print(f"{read} read:", ", ".join(f"{name} {n:,}" for name, n in answers.counts().items() if n) or "no answers")
    for rater in flagged:
        print(
            f"Flagged: {rater['rater']} is far from every other rater on {rater['lone']} of {rater['compared']} texts"
        )
    for id, source in reviewing.unwritable(store, answers):
        print(f"Warning: {_passage(id, source)} stays as it was, as the approved text loses a link or other markup")
    if answers.approvals and "profile" not in settings.model_fields_set and not has_used_best(store):
        settings = with_changes(settings, {"profile": "fast"})  # this machine may have no checker, and no network
    for warning in _doubted(answers, settings):
        print(f"Warning: {warning}")
    if files or answers.decisions:
        print("`export` and the next `simplify-documents` with this --output use them.")
    else:
        print("The next `simplify` with this --output uses them.")


def _doubted(answers: "Answers", settings: Settings) -> Iterator[str]:
    from plainfuse.pipeline.flow import simplify_texts
    from plainfuse.pipeline.needs import for_checking
    from plainfuse.pipeline.records import Text

    longest = settings.limits.sentence_characters
    short = ((name, source, text) for name, source, text in _approved(answers) if len(source) <= longest)
    approved = list(islice(short, _CHECKED))
    offline = for_checking(settings).model_copy(update={"llm": Llm()})
    texts = [Text(source, approved=text) for _, source, text in approved]
    for (name, _, _), done in zip(approved, simplify_texts(texts, offline), strict=True):
        if says := done.results[0].warning:
            yield f"{name} is approved, though it may be faulty ({says})"


def _approved(answers: "Answers") -> Iterator[tuple[str, str, str]]:
    """A name, the source and the text. What a document was offered has been checked already."""
    for id, row in answers.approvals.items():
        if row:
            is_a_hash = re.fullmatch(r".*[0-9a-f]{64}", id)  # which tells a person nothing
            name = f'"{shorten(row["source"], 60)}"' if is_a_hash else id
            yield name, row["source"], row["text"]
    for (id, source, _), row in answers.decisions.items():
        if row and row["text"] not in ("", source, row["offered"]):
            yield _passage(id, source), source, row["text"]


def _passage(id: str, source: str) -> str:
    return f'"{shorten(source, 60)}" in {id}'
