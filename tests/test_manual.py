import re
import shlex
from pathlib import Path

import pytest

from plainfuse import Settings, formats
from plainfuse.commands.cli import build_parser
from plainfuse.files.glossary import read_glossary
from plainfuse.pipeline.audit.auditing import audit

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = sorted(DOCS.rglob("*.md"))
FOR_NEWCOMERS = [DOCS / "tutorial.md", DOCS / "terms.md", *sorted(DOCS.glob("how-to/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_passes_its_own_audit(page):
    """The bar is grade 9, one hard sentence in 20, and one finding in 100 words. A newcomer's page may have none.

    Passives do not count, as a reference page often has no use for the one who acts.
    """
    known, _ = read_glossary(str(DOCS / "known-terms.csv"), "utf-8")
    settings = Settings(audit={"skip": "passive"}, glossary={"protect": known})
    found = audit(formats.read(page.read_text(encoding="utf-8"), "markdown"), settings)
    listed = "\n".join(
        f"line {at.line}: {each.reason}" for each, at in zip(found.findings, found.excerpts, strict=True)
    )
    assert found.grade <= 9
    assert found.hard_share <= 0.05, listed
    assert found.priority <= (0 if page in FOR_NEWCOMERS else 1), listed


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for page in (ROOT / "README.md", *PAGES):
        prose = re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []


def test_every_command_has_a_real_job_and_real_options():
    text = "\n".join(page.read_text(encoding="utf-8") for page in (ROOT / "README.md", *PAGES)).replace("\\\n", "")
    blocks = "\n".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL))
    commands, parser = re.findall(r"^plainfuse (.*)", blocks, re.MULTILINE), build_parser()
    assert commands
    for command in commands:
        parser.parse_args(shlex.split(command, comments=True))  # a wrong one raises InputError
