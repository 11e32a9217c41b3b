"""Learn rules for deleting, splitting, reordering and substituting, for use as models.grammar."""

import argparse
from collections import Counter

from plainfuse.commands import options
from plainfuse.files.glossary import read_glossary


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input(parser, "sentences or articles in `source`, and in `simplification` or as rewrites")
    parser.add_argument("--history", action="store_true", help="the input is MediaWiki XML history dumps")
    parser.add_argument("--phrases", metavar="FILE", help="a table of `term` and `replacement`: rules to weigh")
    parser.add_argument("--output", required=True, metavar="FILE", help="the rules, as a tab-separated table")
    options.add_count(parser, "--min-sources", 2, "sentences that must show a rule")
    options.add_settings(parser)


def main(args: argparse.Namespace) -> None:
    spec, settings, output = options.input_spec(args), options.settings_from(args), options.output_file(args.output)
    phrases = read_glossary(args.phrases, args.encoding)[1] if args.phrases else {}

    from plainfuse.proposers.grammar.rules import as_table
    from plainfuse.spark.deploy.session import session
    from plainfuse.spark.training.grammar import train_grammar
    from plainfuse.spark.training.pairs import read_histories, read_pairs

    pairs = read_histories(session(), args.input) if args.history else read_pairs(session(), spec)
    rules = train_grammar(pairs, settings, args.min_sources, phrases)
    output.write_text(as_table(rules), encoding="utf-8")
    kinds = Counter(rule.kind for rule in rules)
    print("Rules:", ", ".join(f"{kind} {count:,}" for kind, count in sorted(kinds.items())))
    print(f"Use them with --set models.grammar={output}")
