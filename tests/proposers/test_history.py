import bz2
import gzip
from xml.sax.saxutils import escape

import pytest

from plainfuse import InputError
from plainfuse.proposers.grammar.history import simplifying_edits
from plainfuse.spark.training.pairs import read_histories


def dump(*edits):
    pages = (
        f"<page>\n<ns>0</ns>\n<revision><id>1</id><text>{escape(old)}</text></revision>\n<revision><id>2</id>"
        f"<parentid>1</parentid><comment>simpler</comment><text>{escape(new)}</text></revision>\n</page>\n"
        for old, new in edits
    )
    return f"<mediawiki>\n{''.join(pages)}</mediawiki>\n".encode()


def before(wikitext):
    return [old for old, _ in simplifying_edits(dump((wikitext, "Plain.")).splitlines(keepends=True))]


@pytest.mark.parametrize(
    ("wikitext", "shown"),
    [
        ("They saw [[Alien: Covenant]] twice.", "They saw Alien: Covenant twice."),
        ("It is [[wikt:vast|vast]] and [[:en:Old|''old'']].", "It is vast and old."),
        ("See [[:Category:Farms]] or [[:File:A.png|the map]].", "See Category:Farms or the map."),
        ("'''It[[image:A.png|thumb|A [[barn]]]] fell.'''[[Category:Farms]][[fr:Ferme]]", "It fell."),
        ("''It fell.<ref>A book</ref>''", "It fell."),
        ("<small>It fell.<REF name=a/b>A {{cite}}\nbook</REF></small>", "It fell."),
        ("It fell<ref name=a /> down.<ref>''A [[book</ref>", "It fell down."),
        ("[[Barn|It<ref>A book</ref>]] fell<br/>down.<references><ref>B</ref></references>", "It fell down."),
        ("== Barns ==\n* [https://example.org It] fell&nbsp;down.<!-- why? -->", "It fell\xa0down."),
    ],
)
def test_a_sentence_is_what_a_reader_of_the_page_sees(wikitext, shown):
    assert before(wikitext) == [shown]


@pytest.mark.parametrize("wikitext", ["It is <math>x</math> high.", "It fell.<ref>A book", "It is [[A|{{b}}]] high."])
def test_a_passage_whose_words_are_not_known_teaches_nothing(wikitext):
    assert before(wikitext) == []


def test_spark_streams_each_dump_whole_however_small_its_parts(spark, tmp_path):
    edits = [(f'#Café {n}, "a\\b"\tcommenced.\n\nIt rained.', f"Café {n} began.\n\nIt rained.") for n in range(60)]
    (tmp_path / "a b.xml").write_bytes(dump(*edits[:20]))
    (tmp_path / "b.xml.gz").write_bytes(gzip.compress(dump(*edits[20:40])))
    (tmp_path / "c.xml.bz2").write_bytes(b"".join(map(bz2.compress, dump(*edits[40:]).partition(b"<ns>"))))
    (tmp_path / "d.xml").write_bytes(dump())
    spark.conf.set("spark.sql.files.maxPartitionBytes", 500)
    try:
        pairs = read_histories(spark, str(tmp_path)).collect()
    finally:
        spark.conf.unset("spark.sql.files.maxPartitionBytes")
    expected = [(f'Café {n}, "a\\b"\tcommenced.', [f"Café {n} began."]) for n in range(60)]
    assert sorted(map(tuple, pairs)) == sorted(expected)


def test_a_dump_is_opened_with_sparks_own_settings_for_its_store(spark, tmp_path):
    (tmp_path / "a.xml").write_bytes(dump(("It commenced.", "It began.")))
    spark.conf.set("fs.viewfs.mounttable.wiki.link./dumps", tmp_path.as_uri())  # as fs.s3a.endpoint would be
    pairs = read_histories(spark, "viewfs://wiki/dumps/a.xml").collect()
    assert list(map(tuple, pairs)) == [("It commenced.", ["It began."])]


@pytest.mark.parametrize(("name", "pack"), [("a.xml", bytes), ("a.xml.bz2", bz2.compress)])
def test_a_dump_that_was_cut_short_is_refused(spark, tmp_path, name, pack):
    (tmp_path / name).write_bytes(pack(dump(("It commenced.", "It began.")))[:-30])
    with pytest.raises(Exception, match=f"{name} is not a whole MediaWiki XML dump") as refusal:
        read_histories(spark, str(tmp_path))
    assert refusal.type is InputError or "plainfuse.errors.InputError" in str(refusal.value)  # raised in a task
