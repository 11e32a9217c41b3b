"""Download the parser, the pretrained models and Delta's jars, so that later runs need no network."""

import argparse

from plainfuse.commands import options
from plainfuse.reports.plurals import count_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_settings(parser, "profile")


def main(args: argparse.Namespace) -> None:
    settings = options.settings_from(args)

    from plainfuse.pipeline.needs import check_models
    from plainfuse.spark.deploy.session import delta_jars

    for role, content in check_models(settings).items():
        print(f"{role}: {content}")
    print(f"Delta: {count_of(len(delta_jars()), 'jar')}")
