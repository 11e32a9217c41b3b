from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.format_oracles import faults, forced_edits, second_reading, squeezed
from plainfuse import formats

WORDS = ["the fee", "is due", "you", "café", "£5", "1998", "(a)", "2.", "end. The", "“so”", "x < 3", "a-\nbout"]
MARKDOWN = [
    "*stress*",
    "**bold `code`**",
    "[a link](/x)",
    "[label]",
    "![i](i.png)",
    "\\*",
    "&amp;",
    "a\nb",
    "a  \nb",
    "<b>b</b>",
]
HTML = ["<em>stress</em>", "<a href=x> a link </a>", "<code>a. B</code>", "<img src=i>", "&amp;", "a\n b", "a<br>b"]


def sentences(extras):
    words = st.lists(st.sampled_from(WORDS + extras), min_size=1, max_size=7)
    return words.map(lambda words: "So " + " ".join(words) + " now.")


def files(extras, shapes, ending=""):
    def filled(shape, text):
        template, indentation = shape
        if indentation is None:
            return template.format(text.replace("\n", " "))
        return template.format(text.replace("\n", "\n" + indentation))

    blocks = st.lists(st.builds(filled, st.sampled_from(shapes), sentences(extras)), min_size=1, max_size=5)
    line_ends = st.sampled_from(["\n", "\r\n"])
    return st.builds(lambda blocks, end: ("\n\n".join(blocks) + ending).replace("\n", end), blocks, line_ends)


MARKDOWN_SHAPES = [
    *[("{}", ""), ("- {}\n- Two.", "  "), ("Do:\n1. {}\n   - Inner.\n2. Last.", "   "), ("> {}", "> ")],
    *[("## {}", None), ("{}\n---", None), ("| a | b |\n|-|-|\n| {} | c |", None), ("```\n{}\n```", "")],
]
HTML_SHAPES = ["<p>{}</p>", "<ul><li>{}<li>Two.</ul>", "<h2>{}</h2>", "<div><span>{}</span></div>", "<pre>{}</pre>"]
FILES = st.one_of(
    st.tuples(files(MARKDOWN, MARKDOWN_SHAPES, "\n\n[label]: /y\n"), st.just("markdown")),
    st.tuples(files(HTML, [(shape, "") for shape in HTML_SHAPES]), st.just("html")),
    st.tuples(files(["a\nb", "*"], [("{}", ""), ("Do:\n (a) {}\n (b) Two.", "     ")]), st.just("text")),
)


def edited(source, edits, format="markdown"):
    return formats.read(source, format).edited(edits)


@given(FILES, st.integers())
def test_a_second_parser_finds_the_same_structure_and_the_new_words(file, seed):
    document = formats.read(*file)
    assert document.edited({}) == file[0]
    assert faults(*file, document, forced_edits(document, Random(seed))) == []


@given(FILES, st.randoms(use_true_random=False))
def test_dropping_takes_those_pieces_and_no_others(file, random):
    document = formats.read(*file)
    edits = {number: None for number in range(len(document.pieces)) if random.random() < 0.5}
    dropped = document.accepted(edits)
    left = [piece.text for number, piece in enumerate(document.pieces) if number not in dropped]
    again = formats.read(document.edited(edits), file[1])
    assert squeezed("".join(piece.text for piece in again.pieces)) == squeezed("".join(left))


@given(
    st.text("ab.A *_`[]()<>&#|\\!-1\n\r\t$~{%}\"'\x00\ud800é", max_size=40),
    st.sampled_from(["markdown", "html", "text"]),
)
def test_any_text_can_be_read_and_edited(source, format):
    document = formats.read(source, format)
    assert all(formats.holds(piece.kept, piece.text) for piece in document.pieces)
    assert document.edited({number: piece.text for number, piece in enumerate(document.pieces)}) == source
    edits = forced_edits(document, Random(0))
    assert (document.edited(edits) == source) == (not document.accepted(edits))


@pytest.mark.parametrize(
    ("format", "source", "new", "expected"),
    [
        (
            "markdown",
            "\ufeff> R&amp;D must\r\n> commence  prior to [May](/m), or\r\n> it ends.",
            "R&D must start before May. If not, it ends.",
            "\ufeff> R&amp;D must\r\n> start before [May](/m). If not,\r\n> it ends.",
        ),
        ("markdown", "Pay it promptly\nby card.", "Pay it by card.", "Pay it\nby card."),
        (
            "markdown",
            "Sell the mill,  \nand buy land.",
            "Sell the mill, then buy land.",
            "Sell the mill,  \nthen buy land.",
        ),
        ("markdown", "Pay fees[^1] promptly.\n\n[^1]: x", "Soon, pay fees now.", "Soon, pay fees[^1] now.\n\n[^1]: x"),
        ("markdown", "Send the [form](/f) in.", "Get a form. Send the form in.", "Get a form. Send the [form](/f) in."),
        ("markdown", "Get a [form](/f) and post.", "Get a form. Post the form.", "Get a [form](/f). Post the form."),
        ("markdown", "Pay it.", "Pay R&D 5 * $3 if x < 5 [sic] a_b.", "Pay R&D 5 * $3 if x < 5 [sic] a_b."),
        ("markdown", "Pay it.", "Pay *it* <b> | &amp; it.", "Pay \\*it\\* \\<b> \\| \\&amp; it."),
        ("markdown", "Pay it.", "1. Pay it.", "1\\. Pay it."),
        ("markdown", "Pay it.", "# Pay\nit.", "\\# Pay it."),
        ("markdown", "Pay it\nin full.", "Pay it - in full.", "Pay it - in full."),
        ("markdown", "Pay it.\n\n[a]: /b", "Pay [a].", "Pay \\[a\\].\n\n[a]: /b"),
        ("markdown", "See [fees][]\n\n[fees]: /f", "See fees now.", "See [fees][] now.\n\n[fees]: /f"),
        ("markdown", "Fees\n---", "Fees | dues", "Fees &#124; dues\n---"),
        ("markdown", "<div>Pay <x>it\n\nNow.", "Pay it all.", "<div>Pay <x>it all.\n\nNow."),
        ("markdown", "# The claimant #", "You #", "# You \\# #"),
        ("html", "<p>See<a href=x> it </a>now.", "See all of it, now.", "<p>See all of <a href=x>it</a>, now."),
        (
            "html",
            "<p><span>Pay&nbsp;it.</span>",
            "Pay\u00a0it <b> & {{ go.",
            "<p><span>Pay&nbsp;it &lt;b&gt; &amp; &#123;&#123; go.</span>",
        ),
        (
            "text",
            "Staff visit in-\nfrequently in winter.",
            "They come infrequently then.",
            "They come in-\nfrequently then.",
        ),
        ("text", "Do this:\nsee part (b) now.", "Do this: (b) now.", "Do this: (b) now."),
    ],
)
def test_an_edit_changes_only_its_words(format, source, new, expected):
    assert edited(source, {0: new}, format) == expected


def test_typed_items_keep_their_lines_and_labels():
    source = "The tenant must:\n(a) obtain a permit;\n(b) retain the receipt; and\n(c) notify the council."
    edits = {1: "get a permit;", 2: "keep the receipt; and", 3: "tell the council."}
    expected = "The tenant must:\n(a) get a permit;\n(b) keep the receipt; and\n(c) tell the council."
    assert edited(source, edits) == edited(source, edits, "text") == expected


@pytest.mark.parametrize(
    ("source", "new"),
    [
        ("Read the [guide](/g) and *sign*.", "Sign and read the guide."),
        ("Read the [guide](/g).", "Read the guides."),
        ("**Be warned. Keep clear.**", "Take care."),
        ("Pay **(in full)** now.", "Pay(in full)now."),  # the stars would show
        ("Sell the mill,  \nand go.", "Go and sell the mill,"),
    ],
)
def test_an_edit_that_cannot_keep_the_markup_is_passed_over(source, new):
    document = formats.read(source, "markdown")
    assert (document.edited({0: new}), document.accepted({0: new})) == (source, {})


def test_one_bad_edit_does_not_cost_its_paragraph_the_others():
    source = " ".join(["Commence now."] * 40 + ["Pay **(it)** now."])
    edits = dict.fromkeys(range(40), "Start now.") | {40: "Pay(it)now."}
    assert edited(source, edits) == source.replace("Commence", "Start")


def test_holding_is_exact_ordered_and_by_whole_words():
    texts = ["a form, a form", "form a form", "a form", "a forms, a form", "A Form, a form"]
    assert [formats.holds(("a form", "form"), text) for text in texts] == [True, False, False, False, False]


@pytest.mark.parametrize(
    ("format", "source", "dropped", "expected"),
    [
        ("markdown", "One here. Two [links](/a). Three.\n", [1], "One here. Three.\n"),
        ("markdown", "One here. Two here.  \nThree.", [1], "One here.  \nThree."),
        ("markdown", "One here.\n\nTwo here.\n\nThree.\n", [0, 2], "Two here.\n"),
        ("markdown", "- a\n- b\n\nEnd.", [1], "- a\n\nEnd."),
        ("markdown", "Do:\n\n- a\n- b\n\nEnd.", [1, 2], "Do:\n\nEnd."),
        ("markdown", "Do:\n1. a\n2. b\n", [1], "Do:\n\n2. b\n"),
        ("markdown", "Do:\n- a\n  - b\n", [1], "Do:\n- <!-- -->\n  - b\n"),
        ("markdown", "- a\n\nRun:\n\n    code", [1], "- a\n\n<!-- -->\n\n    code"),
        ("markdown", "One.\n# Title\nTwo.", [1], "One.\n\nTwo."),
        ("markdown", "| a | b |\n|-|-|\n| c | d |", [2], "| a | b |\n|-|-|\n|  | d |"),
        ("markdown", "![i](i.png) One here.", [0], "![i](i.png) "),
        ("text", "Do:\n(a) one;\n    (i) two;\n(b) End it. Now go.", [2, 3], "Do:\n(a) one;\n(b) Now go."),
        (
            "html",
            "<p>Do:</p>\n<ul>\n  <li>a</li>\n  <li><p>b</p></li>\n</ul>\n",
            [2],
            "<p>Do:</p>\n<ul>\n  <li>a</li>\n</ul>\n",
        ),
        ("html", "<ul><li>a<li>b</ul><td>c</td>", [0, 1, 2], "<td></td>"),
        ("html", "<p><span>One here. Two here.</span> Three.</p>", [1], "<p><span>One here.</span> Three.</p>"),
    ],
)
def test_a_block_left_empty_goes_with_its_marker(format, source, dropped, expected):
    assert edited(source, dict.fromkeys(dropped), format) == expected


def test_prose_has_the_accepted_edits():
    document = formats.read("# Fees\n\nPay *it*. Do so\nnow. You must:\n(a) sign it;\n(b) go.", "markdown")
    assert document.prose({1: "Pay.", 2: "Be quick.", 5: None}) == "Fees\n\nPay it. Be quick. You must:\n\n(a) sign it;"


def test_the_second_parser_sees_damage():
    sound, *damaged = ("Pay [it](/a).", "Pay [this](/a).", "Pay [it](/b).", "- Pay [it](/a).")
    assert all(second_reading(text, "markdown")[0] != second_reading(sound, "markdown")[0] for text in damaged)
