import pytest

from plainfuse import Settings
from plainfuse.pipeline.cut import cut
from plainfuse.pipeline.flow import simplify_texts
from plainfuse.pipeline.records import Rated, Text
from plainfuse.proposers.protocol import Rewrite

SOURCE = "The committee purchased 40 boats."
BOUGHT, GOT, WRONG = "The committee bought 40 boats.", "The committee got 40 boats.", "The committee bought 50 boats."


def results(*ratings, **more):
    rated = tuple(Rated(SOURCE, text, "fusion", adequacy, simplicity) for text, adequacy, simplicity in ratings)
    settings = Settings(profile="fast", simplicity=[0, 0.5], max_risk=0.75)
    return simplify_texts([Text(SOURCE, (Rewrite(BOUGHT),), rated, **more)], settings)[0].results


@pytest.mark.parametrize(
    ("ratings", "winner"),
    [
        ([(BOUGHT, 5, 1), (GOT, 5, 2)], GOT),  # though nobody proposes it now
        ([(BOUGHT, 2, 1)], SOURCE),
        ([(GOT, 2, 1)], BOUGHT),  # the ranker's choice is not rated, and nothing rated beats the source
        ([(WRONG, 5, 2), (BOUGHT, 5, 1)], BOUGHT),  # a certain finding still stops it
    ],
)
def test_ratings_overrule_the_ranker(ratings, winner):
    assert [each.simplification for each in results(*ratings)] == [SOURCE, winner]


def test_approved_text_wins_at_every_level_with_a_warning():
    found = results((GOT, 5, 2), approved=WRONG)
    assert {(each.simplification, each.status, each.warning[:7]) for each in found} == {(WRONG, "approved", "number:")}
    assert {(each.changed, each.warning) for each in results(approved=SOURCE)} == {(False, None)}


def test_a_rated_rewrite_that_is_no_longer_given_stays_out(fast):
    text = Text(SOURCE, (Rewrite(BOUGHT),), (Rated(SOURCE, GOT, "rewrite", 5, 2),))
    assert simplify_texts([text], fast)[0].results[0].simplification == BOUGHT


def test_an_imported_rewrite_of_a_text_too_long_to_fuse_is_stopped():
    settings = Settings(profile="fast", limits={"fused_characters": 40})
    passages = cut(Text(f"{SOURCE} {SOURCE}", (Rewrite(GOT),)), settings)
    assert len(passages) == 2
    assert [each.stopped.kind for each in passages[0].candidates if each.text == GOT] == ["too_long"]
