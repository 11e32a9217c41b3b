"""Where a rule may be applied without breaking the sentence: the paper's constraints of logical consistency.

These are checked before the ILP, so that one unsafe rule does not spoil all of its k best answers.
"""

import re
from functools import cached_property
from itertools import takewhile

from plainfuse.proposers.grammar.sites import Site
from plainfuse.settings import Settings
from plainfuse.text.clauses import SUBJECTS, in_aside, is_indefinite, is_negated, is_past, is_rule, is_verb
from plainfuse.text.contrasts import has_alternatives
from plainfuse.text.cues import cues
from plainfuse.text.facts import needed_facts
from plainfuse.text.glossary import term_pattern
from plainfuse.text.lexicon import word_list
from plainfuse.text.literals import ADDRESS, MARKUP
from plainfuse.text.quantities import CALENDAR
from plainfuse.text.thesaurus import antonyms, is_person
from plainfuse.text.tokens import Parse, Token

_QUOTED = re.compile(r'"[^"]*(?:"|$)|“[^”]*(?:”|$)|^[^“]*”|(?<!\w)[‘\'].*?[’\'](?!\w)')
_MEANINGFUL = (
    ("polarity", "explicit", "implicit"),
    ("modality",),
    ("condition", "firm"),
    ("exception", "firm"),
    ("restriction", "firm"),
    ("attribution", "firm"),
)


class Licence:
    def __init__(self, parse: Parse, settings: Settings) -> None:
        self.parse, self.settings = parse, settings
        patterns = [
            _QUOTED,
            ADDRESS,
            MARKUP,
            *map(term_pattern, (*settings.glossary.protect, *settings.glossary.replace)),
        ]
        fixed = [match.span() for pattern in patterns for match in pattern.finditer(parse.text)]
        self._fixed = {t.index: span for span in fixed for t in parse.tokens if span[0] < t.end and t.start < span[1]}
        # The parser has not met markup or addresses, so the tree of such a sentence is not to be trusted.
        self._trusted = not (MARKUP.search(parse.text) or ADDRESS.search(parse.text)) and is_verb(parse.roots[0])

    @cached_property
    def _meaningful(self) -> set[int]:
        found = [cue for table, *kinds in _MEANINGFUL for cue in cues(self.parse, table, *kinds)]
        return {index for cue in found for index in range(cue.first.index, cue.last.index + 1)}

    @cached_property
    def _needed(self) -> set[int]:
        return self._meaningful | {token.index for token in needed_facts(self.parse, self.settings)}

    def may_substitute(self, first: int, last: int) -> bool:
        return not any(index in self._fixed or index in self._meaningful for index in range(first, last + 1))

    def suits_its_object(self, verb: Token, substitute: str) -> bool:
        objects = self.parse.children(verb, "dobj", "nsubjpass")
        is_of_people = any(is_person(word.lemma) or word.lower in word_list("people") for word in objects)
        return not (is_of_people and substitute in word_list("verbs_for_things"))

    def may_move(self, site: Site) -> bool:
        """Whether the site can be taken out of its place without cutting into something fixed."""
        start, end = self.parse.tokens[site.first].start, self.parse.tokens[site.last].end
        spans = (self._fixed[index] for index in range(site.first, site.last + 1) if index in self._fixed)
        return self._trusted and all(start <= first and last <= end for first, last in spans)

    def may_reorder(self, site: Site) -> bool:
        """An opening phrase may go to the end of a sentence that has no other clause for it to fall into."""
        rest = self.parse.tokens[site.last + 1 :]
        plain = all(token.text not in ",;:" and token.dep not in ("cc", "neg") for token in rest)
        verbs = [token for token in rest if is_verb(token) and token.dep not in ("aux", "auxpass", "amod")]
        return (
            site.label == "prep" and site.set_off and plain and len(verbs) == 1 and site.lead in ("in", "on", "during")
        )

    def may_delete(self, site: Site, is_seconded: bool = False) -> bool:
        """If a model has cut it too, then a phrase that narrows nothing need not be of a kind known to be optional."""
        parse, head, tokens = self.parse, self.parse.tokens[site.token.head], site.tokens(self.parse)
        if any(token.index in self._needed for token in tokens):
            return False
        if is_rule(parse) and not in_aside(parse, site.token) and site.label != "cc":
            return False
        if site.label in ("brackets", "cc", "semicolon"):
            return site.label != "semicolon" or not self._meaningful
        firm = (*cues(parse, "hedge", "firm"), *cues(parse, "order", "earlier", "later"))
        if any(cue.first == site.token or (cue.first.index == site.first and not site.set_off) for cue in firm):
            return False
        if site.label == "conj":
            return head.dep == "ROOT" and site.place == "end" and site.lead != "or" and self.stands_alone(site)
        if site.set_off:
            return self._is_whole_aside(site, head)
        is_complement = site.lead in ("of", "to", "as", "than", "for") or (
            is_verb(head) and site.first == head.index + 1
        )
        is_bare = head.pos == "NOUN" and not parse.children(head, "amod", "compound") and site.label != "amod"
        is_optional = is_seconded and site.label in ("amod", "prep", "relcl", "acl") and not (is_complement or is_bare)
        is_optional &= site.token.lower not in word_list("privative") and not has_alternatives(site.token)
        return not self._narrows(site, head) and (is_optional or self._is_optional(site, head))

    def stands_alone(self, site: Site) -> bool:
        """Whether what comes before a second verb is complete: not "he wrote [and directed the film]"."""
        head = self.parse.tokens[site.token.head]
        complements = self.parse.children(head, "dobj", "attr", "acomp", "prep", "xcomp", "ccomp", "agent", "oprd")
        return (
            any(head.index < word.index < site.first for word in complements)
            and self.parse.at(site.first - 1).pos != "ADP"
        )

    def _is_whole_aside(self, site: Site, head: Token) -> bool:
        parse = self.parse
        following = parse.at(site.last + 1)
        if site.label == "appos":  # the parser takes many a list for one
            listed = following.dep in ("cc", "conj", "appos") or parse.children(site.token, "conj", "cc")
            dated = head.pos == "NUM" or bool(parse.children(head, "nummod")) or head.lemma in CALENDAR
            return not listed and not dated and not (head.pos != "PROPN" and site.token.pos == "PROPN")
        if site.label == "advcl" and not site.lead and site.shape(parse) in ("clause", "finite"):
            return False  # a main clause that the parser took for an aside
        if site.place == "front" and site.label == "prep" and not is_past(parse) and site.last > 2:
            return False  # "In France, ..." limits a general claim
        if site.place == "front":  # what follows must not point back into it
            later = parse.tokens[site.last + 1 :]
            pointer = any(
                t.lower in ("he", "she", "it", "they", "this", "these", "its", "their", "his", "her", "them", "such")
                for t in later
            )
            return not (pointer and site.label == "advcl") and not self._has_superlative(head) and head.dep == "ROOT"
        return (
            (site.label != "amod" or (site.place == "end" and site.last > site.body[0] + 2))
            and following.dep not in ("cc", "conj")
            and (site.label != "prep" or site.lead in word_list("aside_leads"))
        )

    def _narrows(self, site: Site, head: Token) -> bool:
        """Whether the claim would be wider without it: "the largest city [in Kent]", "[wild] cats do not ..."."""
        parse = self.parse
        above = (site.token, *parse.ancestors(site.token))
        clause = next(filter(is_verb, above[1:]), head)
        # A subject with "the" or "its" names the same thing without its adjective.
        named = site.label in ("amod", "advmod") and any(
            word.lower not in ("a", "an") for word in parse.children(head, "det", "poss")
        )
        in_subject = any(word.dep in SUBJECTS for word in above) and not (named and head.tag in ("NN", "NNP"))
        if site.label == "advmod" and is_verb(head) and not is_negated(parse, head):
            return site.token.lower not in word_list("empty_adverbs") and self._has_superlative(clause)
        embedded = any(word.dep in ("advcl", "relcl", "acl") and not in_aside(parse, word) for word in above[1:])
        if site.label == "amod":  # it limits its own noun phrase, and in a story even a clause's is a mere detail
            phrase = [word for word in takewhile(lambda word: not is_verb(word), above[1:]) if word.pos != "ADP"]
            singled_out = any(map(_singles_out, (word for noun in phrase for word in (noun, *parse.children(noun)))))
            return in_subject or (embedded and not is_past(parse)) or is_negated(parse, site.token) or singled_out
        return in_subject or embedded or is_negated(parse, site.token) or self._has_superlative(clause)

    def _has_superlative(self, verb: Token) -> bool:
        return any(_singles_out(token) for token in self.parse.subtree(verb) if not in_aside(self.parse, token))

    def _is_optional(self, site: Site, head: Token) -> bool:
        if site.label == "advmod":
            return self._is_optional_adverb(site, head)
        if site.label == "amod":
            return self._is_optional_adjective(site, head)
        if site.place != "end" and self.parse.at(site.last + 1).dep not in ("cc", "prep", "punct"):
            return False
        if site.label in ("prep", "advcl") and is_verb(head):
            return self._is_adjunct(site, head)
        return head.pos in ("NOUN", "PROPN") and not _is_defined(self.parse, head) and self._only_describes(site, head)

    def _is_optional_adverb(self, site: Site, head: Token) -> bool:
        word, before, after = site.token.lower, self.parse.at(site.first - 1), self.parse.at(site.last + 1)
        if site.first == site.last and word in word_list("degree_adverbs") and head.tag in ("JJ", "JJR", "RB"):
            return after.lower != "than" and before.lemma != "not"
        if before.text == "," or head.pos == "NUM" or after.pos in ("NUM", "SYM"):
            return False
        of_manner = site.token.tag == "RB" and site.first == site.last and head.lemma != "be" and word.endswith("ly")
        return (of_manner and word not in word_list("privative")) or word in word_list("empty_adverbs")

    def _is_optional_adjective(self, site: Site, head: Token) -> bool:
        parse, token = self.parse, site.token
        if token.tag not in ("JJ", "VBN", "VBG") or head.pos != "NOUN" or not token.lower.replace("-", "").isalpha():
            return False
        listed = "," in (parse.at(site.first - 1).text, parse.at(site.last + 1).text)
        counted = any(cue.first.head == head.index for cue in cues(parse, "quantifier"))
        negative = any(cue.first == token for cue in cues(parse, "polarity"))
        fixed = token.lower in word_list("privative") or parse.at(site.first - 2).lower == "such"
        # An adjective with an opposite, or on a noun that comes twice, is there to tell two things apart. After "a"
        # there is no other.
        is_one_of_many = is_indefinite(parse, head)
        opposed = bool(antonyms(token.lemma))
        fixed |= has_alternatives(token)
        contrasts = (opposed and not is_one_of_many) or parse.content_lemmas[head.lemma] > 1
        return not (listed or counted or negative or fixed or contrasts or _is_defined(parse, head))

    def _is_adjunct(self, site: Site, verb: Token) -> bool:
        parse = self.parse
        earlier = {word.dep for word in parse.children(verb) if verb.index < word.index < site.first}
        has_object = bool(earlier & {"dobj", "attr", "agent"})
        is_filled = has_object or bool(earlier & {"acomp", "prep", "xcomp", "oprd"})
        is_general = not is_past(parse) and "attr" not in earlier  # "It is illegal [in France]"
        if is_general or not is_filled or verb.lemma in word_list("placing_verbs"):
            return False
        if site.label == "advcl":
            return site.place == "end" and is_past(parse)
        return site.lead in word_list("adjunct_leads") or (has_object and site.lead in ("for", "with", "by"))

    def _only_describes(self, site: Site, noun: Token) -> bool:
        """After "a" or a name, a noun stands well alone; "the city [that ...]" does not."""
        articles = {word.lower for word in self.parse.children(noun, "det")}
        whole = noun.pos == "PROPN" or articles <= {"a", "an"} or bool(self.parse.children(noun, "amod", "compound"))
        if site.label == "prep":
            places = site.lead in word_list("adjunct_leads") or site.lead in ("from", "with", "by")
            return site.lead in ("including", "such") or (whole and places)
        is_clause = site.label in ("relcl", "acl") and site.place == "end" and site.token.tag != "VB"
        return is_clause and whole and "the" not in articles and noun.lemma not in word_list("light_nouns")


def _singles_out(token: Token) -> bool:
    return token.tag in ("JJS", "RBS", "JJR", "RBR") or token.lower in word_list("singling_out")


def _is_defined(parse: Parse, noun: Token) -> bool:
    """Whether the noun's modifiers are the point of the sentence: "X is a [rare] plant"."""
    return noun.dep == "attr" and len(parse.children(noun, "amod", "prep", "relcl", "acl", "compound")) < 2
