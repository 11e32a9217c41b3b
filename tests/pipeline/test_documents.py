import json
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plainfuse import Settings
from plainfuse.formats.layout import blocks, rebuilt
from plainfuse.pipeline.documents import joining
from plainfuse.pipeline.documents.document_ilp import Choice, select
from plainfuse.pipeline.documents.salience import load_salience
from plainfuse.pipeline.flow import simplify_texts
from plainfuse.pipeline.records import Text
from plainfuse.text.readability import count

PAGE = """---
title: They purchased numerous boats.
---
# They purchased numerous boats

They purchased numerous boats. See [numerous notes](http://example.org/a) and `numerous`.

1. They purchased numerous
   boats.
2. It rained.

```
They purchased numerous boats.
```

> They purchased numerous boats.

| They purchased numerous boats. |
| --- |
"""
STORY = (
    "Owls are birds that hunt at night. They eat mice and other small animals. However, some owls eat fish.\n\n"
    "Barn owls nest in old buildings, and snowy owls nest on the ground. Farmers welcome barn owls on most farms."
)


def simplified(text, **documents):
    return simplify_texts([Text(text, is_document=True)], Settings(profile="fast", documents=documents))[0]


def test_only_prose_changes():
    expected = PAGE.replace("\n\nThey purchased numerous boats. See", "\n\nThey bought many boats. See")
    expected = expected.replace("1. They purchased numerous", "1. They bought many")
    assert simplified(PAGE).results[0].simplification == expected


LINES = [
    "",
    " ",
    "# A",
    "Go on. Stop.",
    "- Item.",
    "  1. B",
    "```",
    "> Q.",
    "    code",
    "Title",
    "[a]: b",
    "---",
    "-",
    "<p>",
]


@given(st.lists(st.sampled_from(LINES), max_size=8), st.sampled_from(["\n", "\r\n", "\r"]))
def test_a_document_with_every_piece_kept_comes_back_byte_for_byte(lines, newline):
    text = newline.join(lines)
    layout = blocks(text)
    assert rebuilt(text, layout, {p: text[p.start : p.end] for block in layout for p in block.pieces}) == text


@given(st.randoms(use_true_random=False), st.integers(0, 20))
def test_the_document_ilp_finds_what_brute_force_does(chance, budget):
    choices = [
        Choice(
            (chance.random(), chance.random()),
            (chance.randint(1, 8), chance.randint(1, 8)),
            needs=((at - 1,),) if at and chance.random() < 0.4 else (),
        )
        for at in range(4)
    ]

    def worth(picked):
        kept = [(choice, at) for choice, at in zip(choices, picked, strict=True) if at is not None]
        stranded = any(picked[group[0]] is None for choice, _ in kept for group in choice.needs)
        fits = sum(choice.words[at] for choice, at in kept) <= budget
        return sum(choice.values[at] for choice, at in kept) if fits and not stranded else -1

    assert worth(select(choices, budget, 10_000)) >= 0.989 * max(map(worth, product([None, 0, 1], repeat=4))) - 1e-6


@pytest.mark.parametrize("part", [200, 2])
@pytest.mark.parametrize("budget", [1, 8, 16, 25, 33])
def test_the_budget_holds_and_nothing_is_stranded(budget, part, monkeypatch):
    monkeypatch.setattr(joining, "PART", part)
    for text in (PAGE, STORY):
        work = simplified(text, max_words=budget)
        assert count(work.results[0].simplification).words == work.results[0].words_after <= budget
    owls, they, however, *_ = (sentence.status != "dropped" for sentence in work.sentences)
    assert owls >= they >= however


def test_the_grade_is_a_dial_and_says_whether_it_was_reached():
    text = "The harbour (rebuilt in 1850) served numerous ships from the north, and the town grew into a rich port."
    easy, hard = simplified(text, grade=20), simplified(text, grade=0)
    assert (easy.grade_reached, hard.grade_reached) == (True, False)
    assert hard.results[0].grade_after <= easy.results[0].grade_after < easy.results[0].grade_before


def test_a_folder_of_files_becomes_the_documents_table(command, table, tmp_path):
    (tmp_path / "in/sub dir").mkdir(parents=True)
    (tmp_path / "in/sub dir/page.md").write_text(PAGE)
    (tmp_path / "in/owls.TXT").write_text("\ufeff" + STORY)
    (tmp_path / "in/logo.png").write_bytes(b"\x89PNG")
    arguments = ["--input", tmp_path / "in", "--output", tmp_path / "out", "--profile", "fast", "--max-words", 20]
    assert command("simplify-documents", *arguments, "--grade", 7)[0] == 0
    rows = {row["id"]: row for row in table(tmp_path / "out", "documents")}
    assert {id: row["text"] for id, row in rows.items()} == {"sub dir/page.md": PAGE, "owls.TXT": STORY}
    alone = simplified(STORY, max_words=20, grade=7)
    assert rows["owls.TXT"]["simplification"] == alone.results[0].simplification
    assert rows["owls.TXT"]["dropped"] == [each.source for each in alone.sentences if each.status == "dropped"] != []
    assert command("export", "--output", tmp_path / "out", "--to", tmp_path / "plain")[0] == 0
    assert {id: (tmp_path / "plain" / id).read_text() for id in rows} == {
        id: row["simplification"] for id, row in rows.items()
    }
    assert command("report", "--output", tmp_path / "out")[0] == 0
    assert f"<del>{rows['owls.TXT']['dropped'][0]}</del>" in (tmp_path / "out/report.html").read_text()


def test_salience_is_learnt_for_each_category(command, tmp_path):
    parts = ["Owls hunt mice at night.", "Rivers flood the valley.", "Bakers sell warm bread."]
    rows = [
        {"source": " ".join([*parts, f"Cars number {n}."]), "simplification": parts[at], "category": category}
        for n in range(60)
        for at, category in ((0, "Lead"), (2, "Tail"))
    ]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert command("train-salience", "--input", tmp_path / "a.jsonl", "--output", tmp_path / "s.json")[0] == 0
    for category, kept in (("lead", parts[0]), ("TAIL", parts[2])):
        settings = Settings(profile="fast", documents={"max_words": 5}, models={"salience": str(tmp_path / "s.json")})
        (work,) = simplify_texts([Text(rows[0]["source"], is_document=True, category=category)], settings)
        assert work.results[0].simplification == kept
    assert set(load_salience(str(tmp_path / "s.json")).weights) == {"", "lead", "tail"}
