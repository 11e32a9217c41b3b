import pytest

from plainfuse import InputError, Settings, simplify
from plainfuse.models.cache import cache_folder
from plainfuse.models.resolver import NLTK_DATA
from plainfuse.pipeline.flow import simplify_text
from plainfuse.proposers.fusion.aligner import train_aligner
from plainfuse.proposers.fusion.fuse import fuse
from plainfuse.settings import with_changes
from plainfuse.text.nltk_tagger import tag
from plainfuse.text.parser import parse
from plainfuse.text.surface import joined

SOURCE = "The committee subsequently purchased 40 substantial vessels."
REWRITES = ["The committee later bought 50 substantial vessels.", "The group then bought 40 big boats."]
needs_nltk = pytest.mark.skipif(
    not (cache_folder() / NLTK_DATA).is_dir(), reason="`plainfuse fetch-models --profile thesis` gets the data (500 MB)"
)


def test_a_profile_changes_only_what_the_user_did_not_set():
    thesis = with_changes(Settings(fusion={"merge": "syntax"}), {"profile": "thesis"})
    assert (thesis.fusion.merge, thesis.fusion.similarity_filter, thesis.guards.enabled) == ("syntax", "siamese", False)
    assert with_changes(thesis, {"profile": "best"}) == Settings()
    assert Settings().guards.enabled


def test_a_glossary_is_refused_where_no_guard_would_keep_it():
    with pytest.raises(InputError, match="glossary needs the guards"):
        simplify(SOURCE, settings=Settings(profile="thesis", glossary={"protect": "vessels"}))


@needs_nltk
def test_nltk_splits_and_tags_and_the_text_can_be_put_together_again():
    text = 'Dr. Lee said "no".  They can\'t pay.'
    tokens = tag(text).tokens
    assert "".join(token.gap + token.text for token in tokens) == text
    assert [token.lower for token in tokens[-6:]] == ["</s>", "they", "ca", "n't", "pay", "."]
    assert [(token.tag, token.is_content) for token in (tokens[1], tokens[-5])] == [("NNP", True), ("PRP", False)]


@needs_nltk
def test_thesis_has_the_papers_features_and_filter_and_no_guard():
    candidates = simplify_text(SOURCE, REWRITES, Settings(profile="thesis")).passages[0].candidates
    assert {each.origin for each in candidates} == {"source", "rewrite", "fusion"}
    assert {each.stopped.kind for each in candidates if each.stopped} == {"dissimilar"}
    (changed_number,) = [each for each in candidates if each.text == REWRITES[0]]
    assert changed_number.ranks and len(changed_number.features) == 7
    bar = sum(each.features["siamese"] for each in candidates if each.origin == "rewrite") / 2
    assert all((each.features["siamese"] < bar) == bool(each.stopped) for each in candidates if each.origin == "fusion")


def test_the_aligner_learns_counterparts_and_tells_repeated_words_apart():
    pairs = [(f"{who} purchased {what}".split(), f"{who} bought {what}".split()) for who in "abc" for what in "xyz"]
    found = train_aligner(pairs).counterparts(["bank", "purchased", "the", "bank"], ["bank", "bought", "a", "bank"])
    assert found == {0: 0, 1: 1, 3: 3}


def test_alignment_keeps_apart_words_that_stand_for_nothing_in_the_source():
    texts = ["Ann left.", "Ann saw zebras near Leeds.", "Bob fed zebras in York."]
    parents = dict(zip("sab", parse(texts), strict=True))
    for merge, is_fused in (("paper", True), ("alignment", False)):
        settings = Settings(fusion={"merge": merge, "max_compression": 9})
        assert ("Ann saw zebras in York." in map(joined, fuse(parents, settings))) == is_fused


@needs_nltk
def test_the_filter_holds_for_a_ranker_with_no_cheap_feature():
    work = simplify_text(SOURCE, REWRITES, Settings(profile="thesis", models={"ranker": "ranker-lm"}))
    assert "dissimilar" in {each.stopped.kind for each in work.passages[0].candidates if each.stopped}
