import pytest

from plainfuse import InputError
from plainfuse.files.glossary import read_glossary, read_glosses


@pytest.fixture
def glossary(tmp_path):
    def save(content):
        (tmp_path / "g.csv").write_text(content, encoding="utf-8")
        return str(tmp_path / "g.csv"), "utf-8"

    return save


@pytest.mark.parametrize("heading", ["gloss", "Definition", "explanation "])
def test_a_term_with_a_gloss_and_no_replacement_stays_protected(glossary, heading):
    file = glossary(f'term,replacement,{heading}\nProbate,,"the right to deal\nwith a will"\nremit,pay,send\nNHS,,')
    assert read_glossary(*file) == (["probate", "nhs"], {"remit": "pay"})
    assert read_glosses(*file) == {"probate": "the right to deal with a will", "remit": "send"}


def test_either_of_the_other_columns_may_be_left_out(glossary):
    assert read_glosses(*glossary("term,replacement\nremit,pay")) == {}
    assert read_glossary(*glossary("term,definition\narrears,money owed")) == (["arrears"], {})


@pytest.mark.parametrize(
    ("read", "content", "message"),
    [
        (read_glossary, "term,use instead,gloss\nremit,pay,", "it has: term, use_instead, gloss"),
        (read_glossary, "term,replacement\nremit,pay\nRemit,send", "line 3: 'Remit' has two different replacements"),
        (read_glossary, "term,replacement\nowner's fee,\nowner’s  fee,rent", "line 3: .* two different replacements"),
        (read_glosses, "term,gloss\nremit,pay\nRemit,send", "line 3: 'Remit' has two different glosses"),
        (read_glosses, "term,gloss\n,money owed", "line 2: the row has no term"),
    ],
)
def test_a_bad_glossary_names_its_fault(glossary, read, content, message):
    with pytest.raises(InputError, match=message):
        read(*glossary(content))
