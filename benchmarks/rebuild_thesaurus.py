"""Rebuild the shipped thesaurus from WordNet 3.0's database files: python -m benchmarks.rebuild_thesaurus FOLDER"""

import gzip
import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks.rebuild_ngrams import SHIPPED
from plainfuse.text.lexicon import zipf

PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
SENSES = 5  # of each word and part of speech, the commonest
MIN_ZIPF = 1.8
PERSON = "18"  # the lexicographer file noun.person


def rows(file: Path) -> Iterator[list[str]]:
    return (line.partition("|")[0].split() for line in file.read_text().splitlines() if not line.startswith(" "))


def build(folder: Path) -> dict[str, dict[str, str]]:
    members, pointers, senses, people = {}, {}, defaultdict(list), set()
    for part, name in PARTS.items():
        for offset, topic, _, size, *rest in rows(folder / f"data.{name}"):
            people |= {part + offset} if topic == PERSON else set()
            end = 2 * int(size, 16)
            members[part + offset] = [re.sub(r"\(\w+\)", "", word).lower() for word in rest[:end:2]]
            found = [rest[end + 1 + 4 * n : end + 5 + 4 * n] for n in range(int(rest[end]))]
            pointers[part + offset] = [(kind, to.replace("s", "a") + at, words) for kind, at, to, words in found]
        for word, _, count, *rest in rows(folder / f"index.{name}"):
            if word.isalpha() and zipf(word) >= MIN_ZIPF:
                senses[word].append([part + offset for offset in rest[-int(count) :]][:SENSES])

    def linked(synset: str, *kinds: str) -> list[str]:
        return [to for kind, to, _ in pointers[synset] if kind in kinds]

    def direct(word: str, synset: str, *kinds: str) -> list[str]:
        """The words that this one word points to."""
        own = members[synset].index(word) + 1
        found = [(to, words) for kind, to, words in pointers[synset] if kind in kinds and int(words[:2], 16) == own]
        return [members[to][int(words[2:], 16) - 1] for to, words in found]

    def spelt(words: set[str]) -> str:
        return " ".join(sorted(word for word in words if word in senses))

    table: dict[str, dict[str, str]] = defaultdict(dict)
    for word, by_part in senses.items():
        synsets = [synset for group in by_part for synset in group]
        usual = [synset for group in by_part for synset in group[:2]]
        same = {other for synset in synsets for other in members[synset]}
        similar = {other for synset in usual for to in linked(synset, "&", "$") for other in members[to][:3]}
        opposed = [to for s in usual if s[0] == "a" for head in (s, *linked(s, "&")) for to in linked(head, "!")]
        opposite = {other for synset in synsets for other in direct(word, synset, "!")}
        opposite |= {members[to][0] for to in opposed}
        parents = [to for synset in usual for to in linked(synset, "@", "@i")]
        broader = {
            other for to in (*parents, *(up for to in parents for up in linked(to, "@"))) for other in members[to]
        }
        table["synonyms"][word] = spelt((same | similar) - {word})
        table["antonyms"][word] = spelt(opposite - same)
        table["people"][word] = "person" if by_part[0][0] in people else ""
        table["derived"][word] = spelt({other for s in synsets for other in direct(word, s, "+", "\\")} - {word})
        table["broader"][word] = spelt(broader - {word})
        table["kinds"][word] = " ".join(sorted({to for s in usual if s[0] == "n" for to in linked(s, "@", "@i")}))
    return {
        name: {word: found for word, found in words.items() if found or name == "synonyms"}
        for name, words in table.items()
    }


if __name__ == "__main__":
    content = json.dumps(build(Path(sys.argv[1])), sort_keys=True, separators=(",", ":")).encode()
    (SHIPPED / "thesaurus.json.gz").write_bytes(gzip.compress(content, mtime=0))
