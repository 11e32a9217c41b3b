"""`evaluate`'s figures, laid out for a terminal."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from plainfuse.evaluation.by_ratings import CHOICES, SCALES

Figures = Sequence[Mapping[str, Any]]  # for each dial level


def scored_lines(levels: Figures) -> Iterator[str]:
    ours = "simplicity    texts   SARI   95% interval   BLEU  grade  compression  unchanged"
    yield f"{ours}  copy SARI  copy BLEU  copy grade"
    for each in levels:
        scores = "{texts:8,} {sari:6.2f} {:5.2f} to {:5.2f} {bleu:6.2f}".format(*each["sari_interval"], **each)
        shape = "{grade:6.2f} {compression:12.2f} {unchanged:10.1%}".format(**each)
        copy = "{sari:10.2f} {bleu:10.2f} {grade:11.2f}".format(**each["copy"])
        yield f"{each['simplicity'] or '-':10} {scores} {shape} {copy}"
    yield from _origins_and_leads(levels)
    yield levels[0]["signature"]


def rated_lines(levels: Figures) -> Iterator[str]:
    choices = (*CHOICES, "copy")
    yield "simplicity    texts" + "".join(f"{choice:>17}" for choice in choices) + "   (mean adequacy, simplicity)"
    for each in levels:
        means = ("{:11.2f} {:+5.2f}".format(*(each[choice][scale] for scale in SCALES)) for choice in choices)
        yield f"{each['simplicity'] or '-':10} {each['texts']:8,}{''.join(means)}"
    yield from _origins_and_leads(levels)


def _origins_and_leads(levels: Figures) -> Iterator[str]:
    for each in levels:
        at = f"At {each['simplicity']}, " if each["simplicity"] else ""
        if each["origins"]:
            yield f"{at}origins: " + ", ".join(f"{origin} {share:.0%}" for origin, share in each["origins"].items())
        for name, lead in each["leads"].items():
            figures = "{value:+.2f} (95% interval {low:+.2f} to {high:+.2f}, p = {p:.3f})".format(**lead)
            yield f"{at}{name.replace('_', ' ')}: {figures}"
