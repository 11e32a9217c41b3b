import os
import subprocess
import sys

import pytest

import plainfuse
from plainfuse import InputError, Settings
from plainfuse.models.resolver import pretrained_folder
from plainfuse.pipeline import needs
from plainfuse.pipeline.failures import carefully
from plainfuse.pipeline.flow import simplify_text, simplify_texts, with_rewrites
from plainfuse.pipeline.needs import check_models, signature
from plainfuse.pipeline.records import Passage, Text, whole
from plainfuse.proposers.protocol import Rewrite
from plainfuse.ranking.ranker import Ranker
from plainfuse.settings import Fusion

SOURCE = "The physician examined the infant prior to the commencement of the procedure."
REWRITES = [
    "The doctor examined the infant before the start of the procedure.",
    "The doctor examined the baby prior to the start of the procedure.",
    "The physician examined the baby before the start of the procedure.",
]
FUSED = "rewrites,fusion"


def test_the_edits_that_most_writers_made_win_together():
    assert (
        plainfuse.simplify(SOURCE, REWRITES, settings=Settings(profile="fast", candidates=FUSED))
        == "The doctor examined the baby before the start of the procedure."
    )


def test_at_zero_the_text_comes_back_byte_for_byte():
    text = f"  {SOURCE}\r\n"
    assert plainfuse.simplify(text, REWRITES, settings=Settings(profile="fast", simplicity=0)) == text


def test_copies_blanks_and_order_of_rewrites_do_not_count(fast):
    noisy = ["", SOURCE, f" {SOURCE.upper()}", *reversed(REWRITES), REWRITES[0]]
    assert simplify_text(SOURCE, noisy, fast) == simplify_text(SOURCE, REWRITES, fast)


def test_of_very_many_rewrites_the_stated_number_is_used():
    settings = Settings(profile="fast", limits={"rewrites": 2}, candidates="rewrites")
    assert len(simplify_text(SOURCE, REWRITES, settings).passages[0].candidates) == 3


def test_a_level_does_not_depend_on_the_others_asked_for():
    alone, together = (Settings(profile="fast", simplicity=levels) for levels in ([0.6], [0.1, 0.6, 1]))
    assert simplify_text(SOURCE, REWRITES, alone).results[0] == simplify_text(SOURCE, REWRITES, together).results[1]
    assert signature(alone) == signature(together) != signature(Settings(profile="fast", fusion={"paths": 9}))


def test_fast_loads_neither_keras_nor_spark_and_ignores_the_hash_seed(fast):
    program = (
        "import plainfuse, sys; from plainfuse.pipeline.flow import simplify_text;"
        f"print(simplify_text({SOURCE!r}, {REWRITES!r}, plainfuse.Settings(profile='fast')));"
        "print({'keras', 'tensorflow', 'pyspark'} & set(sys.modules))"
    )
    output = subprocess.check_output(
        [sys.executable, "-c", program], env=os.environ | {"PYTHONHASHSEED": "7"}, text=True
    )
    assert output.splitlines() == [str(simplify_text(SOURCE, REWRITES, fast)), "set()"]


def test_text_past_a_limit_is_refused(fast):
    with pytest.raises(InputError, match=r"limits\.sentence_characters"):
        plainfuse.simplify("word " * 500, settings=fast)


def test_the_papers_similarity_filter_stops_fusions_that_stray():
    work = simplify_text(SOURCE, REWRITES, Settings(candidates=FUSED, fusion={"similarity_filter": "similarity"}))
    stopped = {each.text: each.stopped.kind for each in work.passages[0].candidates if each.stopped}
    assert stopped["The doctor examined the baby before the start of the procedure."] == "dissimilar"


def test_the_similarity_filter_takes_no_texts_and_a_text_with_no_rewrites():
    settings = Settings(candidates="grammar,fusion", fusion={"similarity_filter": "similarity"})
    assert plainfuse.simplify([], settings=settings) == []
    assert "before" in plainfuse.simplify(SOURCE, settings=settings)


def test_a_model_may_move_to_a_folder_but_another_needs_its_own_ranker():
    folder, ranked = str(pretrained_folder(Settings().models.similarity)), {"ranker": "ranker-best"}
    assert signature(Settings(models=ranked | {"similarity": folder})) == signature(Settings(models=ranked))
    with pytest.raises(InputError, match="train-ranker"):
        check_models(Settings(models=ranked | {"language_model": folder}))


def test_only_the_features_that_a_ranker_names_are_computed(tmp_path):
    (tmp_path / "r.json").write_text(Ranker(weights={"consensus": (1,) * 5}).model_dump_json())
    settings = Settings(profile="fast", candidates=FUSED, models={"ranker": str(tmp_path / "r.json")})
    work = simplify_text(SOURCE, REWRITES, settings)
    assert set(work.passages[0].winner("0.50").features) == {"consensus"}


def test_a_passage_that_raises_carries_its_error_and_stops_no_other(fast):
    def step(passages, settings):
        return [Passage((whole(str(6 // int(each.source)), "source"),)) for each in passages]

    done = carefully(step, [Passage((whole(text, "source"),)) for text in "1203"], fast)
    assert [each.error or each.source for each in done] == [
        "6",
        "3",
        "step: ZeroDivisionError: integer division or modulo by zero",
        "2",
    ]


def test_a_fault_that_every_passage_would_meet_fails_the_run(fast):
    def step(passages, settings):
        raise plainfuse.ModelError("no model")

    with pytest.raises(plainfuse.ModelError):
        carefully(step, [Passage((whole("a", "source"),))], fast)


def test_a_batch_gives_what_each_text_gives_alone(fast):
    texts = [with_rewrites(SOURCE, REWRITES), Text(f"{SOURCE} It rained."), Text(f"# A\n\n{SOURCE}", is_document=True)]
    assert simplify_texts(texts, fast) == [simplify_texts([text], fast)[0] for text in texts]


def test_a_candidate_keeps_its_author_and_a_fusion_names_its_parents():
    rewrites = tuple(map(Rewrite, REWRITES, ["Ann", "Bo", "Cy"]))
    (done,) = simplify_texts([Text(SOURCE, rewrites)], Settings(profile="fast", candidates=FUSED))
    authors = {each.text: each.author for each in done.passages[0].candidates}
    assert [authors[text] for text in (SOURCE, *REWRITES)] == [None, "Ann", "Bo", "Cy"]
    assert done.results[0].origin == "fusion" and done.results[0].author in ("Ann + Bo", "Ann + Cy", "Bo + Cy")


def test_the_signature_covers_the_word_lists_and_the_defaults(fast, monkeypatch):
    before = signature(fast)
    monkeypatch.setattr(Fusion.model_fields["paths"], "default", 9)
    assert signature(Settings(profile="fast", fusion={"paths": 9})) != before
    monkeypatch.setattr(needs, "_WITH_WORD_LISTS", ("text",))
    monkeypatch.setattr(needs, "word_lists_hash", needs.word_lists_hash.__wrapped__)
    assert signature(fast) != before
