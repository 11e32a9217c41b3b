"""The options that several jobs share."""

import argparse
import os
from pathlib import Path
from typing import Any

import tomli

from plainfuse.errors import InputError
from plainfuse.files.glossary import read_glossary, read_glosses
from plainfuse.files.input_spec import FORMATS, InputSpec
from plainfuse.files.paths import is_uri
from plainfuse.named_files import named_file
from plainfuse.settings import Settings, declared, with_changes

_SHORTCUTS = ("simplicity", "profile", "candidates", "max_risk")
_NESTED = {"ranker": "models.ranker", "grade": "documents.grade", "max_words": "documents.max_words"}


def add_input(parser: argparse.ArgumentParser, what: str, required: bool = True) -> None:
    parser.add_argument("--input", required=required, metavar="PATH", help=f"a file, folder, glob or table: {what}")
    parser.add_argument(
        "--column", action="append", default=[], metavar="OURS=THEIRS", help="map a column, as in source=Sentence"
    )
    parser.add_argument("--format", choices=FORMATS, help="for files whose ending does not say")
    parser.add_argument("--encoding", default="utf-8", help="of text files (default: utf-8)")


def add_tables(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--output", required=True, metavar="DIR", help="the folder of the tables")


def input_spec(args: argparse.Namespace) -> InputSpec:
    columns: dict[str, tuple[str, ...]] = {}
    for role, names in (_assignment("--column", text) for text in args.column):
        columns[role.lower()] = (*columns.get(role.lower(), ()), *names.split(","))
    keep = tuple(name for names in getattr(args, "keep", []) for name in names.split(",") if name.strip())
    return InputSpec(args.input, columns, keep, args.format, args.encoding)


def add_settings(parser: argparse.ArgumentParser, *shortcuts: str) -> None:
    """--config and --set, and a flag of its own for each setting in `shortcuts`."""
    for key, field in declared():
        if key in shortcuts:
            many = isinstance(field.default, tuple)
            default = ",".join(map(str, field.default)) if many else field.default
            parser.add_argument(
                f"--{key.replace('_', '-')}",
                action="append" if many else "store",
                help=f"{field.description} (default: {default})",
            )
    if "candidates" in shortcuts:
        parser.add_argument("--ranker", metavar="FILE", help="a ranker from `train-ranker`; short for models.ranker")
        add_glossary(parser)
    parser.add_argument("--config", metavar="FILE", help="settings in TOML; docs/settings.md lists them")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="change one setting")


def add_glossary(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--glossary",
        metavar="FILE",
        help="a table of `term`, `replacement` and `gloss`; a term with no replacement stays",
    )


def add_goals(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--grade", metavar="G", help="the Flesch-Kincaid grade that a document is to reach")
    parser.add_argument("--max-words", metavar="N", help="drop its least salient sentences to stay within this")


def add_fail_over(parser: argparse.ArgumentParser, what: str) -> None:
    parser.add_argument("--fail-over", type=_count, metavar="N", help=f"exit 1 if more than N {what}")


def _count(text: str) -> int:
    return 0 if text == "0" else positive(text)


def settings_from(args: argparse.Namespace) -> Settings:
    """The defaults, then --config, then --set, then the settings' own flags."""
    changes: dict[str, Any] = dict(_assignment("--set", text) for text in args.set)
    for key in _SHORTCUTS:
        if value := getattr(args, key, None):
            changes[key] = ",".join(value) if isinstance(value, list) else value
    changes |= {key: value for name, key in _NESTED.items() if (value := getattr(args, name, None))}
    settings = with_changes(Settings(**_config(args.config)), changes)
    if path := getattr(args, "glossary", None):
        return _with_glossary(settings, path, getattr(args, "encoding", "utf-8"))
    return settings


def _with_glossary(settings: Settings, path: str, encoding: str) -> Settings:
    """The file adds to the terms that the settings have."""
    protect, replace = read_glossary(path, encoding)
    changes = {
        "glossary.protect": (*settings.glossary.protect, *protect),
        "glossary.replace": settings.glossary.replace | replace,
        "glossary.explain": settings.glossary.explain | read_glosses(path, encoding),
    }
    return with_changes(settings, changes)


def named_files(args: argparse.Namespace) -> list[str]:
    """The files that `settings_from` reads."""
    styles = [Settings(**_config(args.config)).llm.style, settings_from(args).llm.style]
    return list(filter(None, [args.config, getattr(args, "glossary", None), *styles]))


def add_count(parser: argparse.ArgumentParser, flag: str, default: int, says: str) -> None:
    parser.add_argument(flag, type=positive, default=default, metavar="N", help=f"{says} (default: {default})")


def add_training(parser: argparse.ArgumentParser, epochs: int) -> None:
    """For the fusion paper's two networks."""
    parser.add_argument("--output", required=True, metavar="FILE", help="the model; FILE.checkpoint lets a run resume")
    parser.add_argument("--size", choices=("small", "paper"), default="small", help="of the network (default: small)")
    add_count(parser, "--epochs", epochs, "passes over the input")


def output_file(path: str, flag: str = "--output") -> Path:
    """A local file to write, checked before the work and not after it."""
    file = Path(path).expanduser()
    if is_uri(path) or file.is_dir():
        raise InputError(f"{flag} must name a local file, not {path}")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    if not os.access(file.parent, os.W_OK):
        raise InputError(f"cannot write {path}: no permission")
    return file


def page_file(to: str | None, folder: str, name: str) -> Path:
    """Where --to says, or else beside the tables. If those are remote, it goes in the working folder."""
    return output_file(to or (name if is_uri(folder) else f"{folder}/{name}"), "--to")


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _config(path: str | None) -> dict[str, Any]:
    try:
        return tomli.loads(named_file(path).read_text(encoding="utf-8-sig")) if path else {}
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read --config {path} as TOML in UTF-8: {error}") from None


def _assignment(flag: str, text: str) -> tuple[str, str]:
    key, _, value = text.partition("=")
    if not key.strip() or not value.strip():
        raise InputError(f"{flag} takes NAME=VALUE, not {text!r}")
    return key.strip(), value.strip()
