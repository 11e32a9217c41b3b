"""For each kind of fault: a source, a rewrite that has the fault, and one that is as bold but true."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plainfuse import Settings
from plainfuse.guards import objections
from plainfuse.guards.case import Case
from plainfuse.guards.junk import junk
from plainfuse.guards.prose import not_prose
from plainfuse.guards.quantities import quantities
from plainfuse.text.parser import parse

CASES = """
number | The fee was introduced in 2009. | The fee began in 2008. | The fee began in 2009.
number | Take 5 mg at bedtime. | Take 5 g at bedtime. | Take five milligrams at bedtime.
number | People aged 65 or over may apply. | People over 65 can apply. | People who are at least 65 can apply.
number | Do not exceed 8 tablets. | Do not take less than 8 tablets. | Do not take more than eight tablets.
number | Adults pay £9 and children pay £4. | Children pay £9 and adults pay £4. | Children pay £4 and adults pay £9.
number | The rent is £90 weekly. | The rent is £90 a month. | The rent is £90 a week.
name | The treaty was ratified in Austria. | The treaty was approved in Australia. | The treaty was approved in Austria.
name | Rome subsequently invaded Carthage. | Carthage later invaded Rome. | Carthage was later invaded by Rome.
polarity | The search was not lawful. | The search was not illegal. | The search was illegal.
polarity | Prices increased substantially. | Prices fell a lot. | Prices rose a lot.
polarity | The firm failed to respond. | The firm replied. | The firm did not reply.
modality | Applicants are required to sign the form. | You may sign the form. | You must sign the form.
modality | You are not required to attend. | You must not attend. | You do not have to attend.
modality | The drug may induce nausea. | The drug causes nausea. | The drug can cause nausea.
condition | You will be refunded provided that you keep the receipt. | You will be refunded. | You will be refunded if you keep the receipt.
exception | The park opens on all days except holidays. | The park opens on all days and holidays. | The park opens on all days apart from holidays.
restriction | Only residents may park here. | Residents may park here. | Only residents can park here.
attribution | He allegedly purloined the funds. | He stole the funds. | He allegedly stole the funds.
hedge | The rash usually disappears. | The rash goes away. | The rash usually goes away.
order | Wash your hands prior to eating. | Wash your hands after eating. | Before eating, wash your hands.
cause | The road closed because the river flooded. | The river flooded because the road closed. | Because the river flooded, the road closed.
comparison | Trains are faster than buses. | Buses are faster than trains. | Buses are slower than trains.
roles | The tenant was sued by the builder. | The tenant sued the builder. | The builder sued the tenant.
list | Bring a passport and a bill. | Bring a passport or a bill. | Bring a bill and a passport.
tense | The museum is situated in York. | The museum was situated in York. | The museum is in York.
dropped_fact | Submit the form by 5 May. | Send the form. | Send the form by 5 May.
dropped_fact | The town, which has 4,000 residents, hosts 3 fairs. | The town hosts fairs. | The town hosts 3 fairs.
dropped_scope | Patients with asthma should avoid this medication. | Patients should avoid this medication. | Patients with asthma should avoid this drug.
verbatim | Apply at www.example.org/a-b. | Apply at www.example.org/ab. | You apply at www.example.org/a-b.
verbatim | Complete form AB12. | Fill in form BA12. | Fill in form AB12.
verbatim | She authored "The Long Goodbye". | She wrote "The Goodbye". | She wrote "The Long Goodbye".
invention | The bridge opened in May. | The ugly bridge opened in May despite angry local protests. | In May the bridge opened.
repetition | She departed to the coast. | She went to to the coast. | She went to the coast.
spelling | It was a terrible massacre. | It was a bad massacer. | It was a bad massacre.
spelling | It is an enormous box. | It is an big box. | It is a huge box.
typography | He left (eventually). | He left (later. | He left (later).
fragment | The castle, built of stone, stands on a hill. | The castle stands on a hill. Built of stone. | The castle stands on a hill. It is built of stone.
agreement | The containers are emptied on Monday. | The bins is emptied on Monday. | The bins are emptied on Monday.
pronoun | The river floods frequently. | They say it floods often. | The river floods often.
pronoun | Applicants must sign their forms. | You must sign their forms. | You must sign your forms.
"""


def codes(source, text, **settings):
    return [reason.code for reason in objections(Case(*parse([source, text]), Settings(**settings)))]


@pytest.mark.parametrize(
    ("code", "source", "faulty", "true"), [line.split(" | ") for line in CASES.strip().splitlines()]
)
def test_the_fault_is_stopped_and_the_true_rewrite_is_not(code, source, faulty, true):
    assert code in codes(source, faulty)
    assert codes(source, true) == []


def test_keep_all_facts_keeps_side_details_too():
    source, text = "The mill, built by Arkwright in 1771, is a museum.", "The mill is a museum."
    assert codes(source, text) == []
    assert codes(source, text, guards={"keep_all_facts": True}) == ["dropped_fact"]


WORDS = [
    "you",
    "must",
    "not",
    "if",
    "before",
    "than",
    "more",
    "5",
    "£",
    "twenty",
    "-",
    "and",
    "one",
    "(",
    ")",
    '"',
    ".",
    ",",
    "York",
    "they",
    "is",
    "a",
    "only",
    "except",
    "per",
    "day",
]


@given(*[st.lists(st.sampled_from(WORDS), min_size=1, max_size=12).map(" ".join)] * 2)
def test_guards_take_any_text_and_never_object_to_the_source_itself(source, text):
    assert all(isinstance(code, str) for code in codes(source, text))
    assert codes(source, source) == []


def test_numbers_are_read_as_people_write_them():
    (parsed,) = parse(["Pay £1,200.50 or two hundred and five euros within twenty-one days, or 1.5 million in 2009."])
    assert [(each.value, each.unit, each.bound) for each in quantities(parsed)] == [
        (1200.5, "pound", None),
        (205, "euro", None),
        (21, "day", "at_most"),
        (1_500_000, None, None),
        (2009, None, None),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Sure, here is a simpler version: The ferry leaves each hour in summer.",
        "I'm sorry, but I can't help with that.",
        "Rewrite the sentence so that the ferry is simple.",
        "Cats like milk.",
        "Le ferry part toutes les heures en été.",
        "The ferry leaves each hour in summer. Cheap watches and designer handbags sold online.",
        "The ferry leaves each hour, see www.example.org.",
    ],
)
def test_junk_is_known(text):
    assert junk(*parse(["The ferry departs hourly in summer.", text])).code == "junk"


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("How to Apply for a Permit", "heading"),
        ("## Fees and charges.", "heading"),
        ("total = price(item) + tax", "code"),
        ("12, 14.5, 19, 200", "numbers"),
        ("Das Büro ist am Sonntag geschlossen.", "not_english"),
        ("Офис закрыт по воскресеньям.", "not_english"),
        ("Pay £1,200 by 5/6/2026.", None),
        ("Aix-en-Provence is a commune in Bouches-du-Rhône.", None),
        ("Discontinue anticoagulant therapy preoperatively.", None),
    ],
)
def test_what_is_no_english_sentence_is_known(text, kind):
    assert not_prose(text) == kind
