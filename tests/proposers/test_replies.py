import pytest

from plainfuse.proposers.served.replies import tidied

SOURCE = "Applicants who are unable to attend the interview are required to notify the registrar in advance."


@pytest.mark.parametrize(
    "reply",
    [
        "The rewritten passage would be:\n\n{0} {1}",
        "Okay, let me rephrase it.\n\nOriginal Passage:\n{source}\n\nRevised:\n{0}\n{1}\n\nI've kept the main point.",
        '## Here it is\n"{0} {1}"\n\n## Explanation:\n- I took out a word.',
        "Yes.\n```\n{0} {1}\n```\nThat is the passage in simpler words.",
        "{0}\n\n{1}\n\nLet me rewrite it again:\n\nTell them.",
    ],
)
def test_the_rewrite_is_found_among_a_small_models_talk(reply):
    sentences = ["You may not be able to come.", "If so, tell the registrar first."]
    assert tidied(SOURCE, reply.format(*sentences, source=SOURCE)) == " ".join(sentences)


def test_a_lead_in_and_words_that_the_source_has_are_no_talk():
    source, lines = (
        "Submit the rewritten essay and the fee.",
        ["Send us:", "the fee, and", "the essay that you rewrite."],
    )
    assert tidied(source, "\n".join(lines)) == " ".join(lines)
