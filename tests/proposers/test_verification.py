import pytest

from plainfuse import Settings
from plainfuse.proposers.builtin.verification import verified
from plainfuse.text.parser import parse
from plainfuse.text.surface import joined


@pytest.mark.parametrize(
    ("source", "written", "kept"),
    [
        ("A ship is a vessel that floats on water.", "A ship is a vessel. It floats on water.", None),
        ("They purchased an elegant boat (a yawl).", "They bought a boat.", None),
        (
            "Cables ran to batteries on the hill.",
            "Cables ran. They were batteries on the hill.",
            "Cables ran to batteries on the hill.",
        ),
        (
            "She corresponded with him and purchased a pen.",
            "She met with him and bought a pen.",
            "She corresponded with him and bought a pen.",
        ),
        ("It is the largest town in Kent.", "It is the largest town.", "It is the largest town in Kent."),
        (
            "Lisa Roe is a singer who lives in York.",
            "Lisa Roe is a singer. He lives in York.",
            "Lisa Roe is a singer. Roe lives in York.",
        ),
    ],
)
def test_sound_edits_are_kept_and_the_others_undone(source, written, kept):
    assert joined(verified(*parse([source, written]), "model 1", Settings())) == (kept or written)
