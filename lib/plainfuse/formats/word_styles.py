"""What a Word paragraph's style makes it, and which of its runs look alike."""

import re
from collections.abc import Hashable
from functools import cache
from typing import NamedTuple

from lxml import etree

from plainfuse.formats.blocks import Role
from plainfuse.formats.word_package import Package, W, Xml
from plainfuse.formats.word_units import value_of
from plainfuse.text.lexicon import data_file

Look = frozenset[tuple[str, str]]  # each property that a reader can see, with its value

_LONGEST_CHAIN = 20  # styles that are based on one another; a damaged file may have a circle
_BODY_TEXT = "9"  # the outline level that is no heading
_DEFAULTS = {"0", "false", "off", "none", "auto", "000000", "baseline"}


class Layout(NamedTuple):
    role: Role | None  # None if it is no prose
    list_key: Hashable


class Styles:
    def __init__(self, package: Package) -> None:
        name = package.related(package.main, "styles")
        styles = package.tree(name).iterchildren(W + "style") if name else ()
        self._by_id = {style.get(W + "styleId"): style for style in styles}

    def layout(self, paragraph: Xml) -> Layout:
        chain = [paragraph]
        style_id = value_of(paragraph, "pPr/pStyle")
        while style_id in self._by_id and len(chain) < _LONGEST_CHAIN:
            chain.append(self._by_id[style_id])
            style_id = value_of(chain[-1], "basedOn")

        def inherited(path: str) -> str | None:
            return next((value for owner in chain if (value := value_of(owner, path)) is not None), None)

        def is_named(group: str) -> bool:
            pattern = data_file("plainfuse.formats", "word")["styles"][group]
            return any(re.search(pattern, value_of(style, "name") or "", re.IGNORECASE) for style in chain[1:])

        numbering, level = inherited("pPr/numPr/numId"), inherited("pPr/outlineLvl")
        list_key = None if numbering in (None, "0") else (numbering, inherited("pPr/numPr/ilvl") or "0")
        if is_named("skipped"):
            return Layout(None, None)
        is_heading = is_named("heading") if level is None else level != _BODY_TEXT
        if is_heading:
            return Layout("heading", None)
        return Layout("quotation" if is_named("quotation") else "prose", list_key)


def look_of(run: Xml) -> Look:
    seen = set()
    for properties in run.iterchildren(W + "rPr"):
        for setting in properties.iterchildren("*"):
            name = etree.QName(setting).localname
            value = setting.get(W + "val", "1")
            if name == "rFonts":
                value = setting.get(W + "ascii") or setting.get(W + "asciiTheme") or "none"
            elif name == "shd":
                value = setting.get(W + "fill", "auto").replace("FFFFFF", "auto")
            if name not in _properties("unseen") and value not in _DEFAULTS:
                seen.add((name, "1" if value in ("true", "on") else value))
    return frozenset(seen)


def emphasis_of(look: Look) -> int:
    return sum(name in _properties("emphasis") for name, _ in look)


@cache
def _properties(group: str) -> frozenset[str]:
    return frozenset(data_file("plainfuse.formats", "word")["properties"][group].split())
