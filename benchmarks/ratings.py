"""The public ratings, on this project's scales."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from benchmarks.corpora import detokenised, letters
from plainfuse.ranking.pairs import SCALES, Rating


@dataclass(frozen=True)
class Group:
    """The rated texts of one source in one set."""

    set: str
    source: str
    ratings: tuple[Rating, ...]
    rewrites: tuple[str, ...] = ()


def rating_tables(data: Path) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each set, with `source`, `text`, and whichever of adequacy, simplicity, fluency (0 to 1) and overall it has."""

    def table(frame: pd.DataFrame, source: str, text: str, low: int, high: int, **columns: str) -> pd.DataFrame:
        shares = {name: (frame[column] - low) / (high - low) for name, column in columns.items()}
        return pd.DataFrame({"source": frame[source], "text": frame[text], **shares}).dropna()

    for name, ending, text in [("past", "csv.gz", "processed_generation"), ("2022", "csv", "generation")]:
        frame = pd.read_csv(data / f"ratings-simpeval/simpeval_{name}.{ending}")
        frame["mean"] = frame.filter(regex=r"^rating_\d$").mean(axis=1)
        yield f"simpeval_{name}", table(frame, "original", text, 0, 100, overall="mean")
    answers = {name: f"Answer.{name}" for name in ("adequacy", "simplicity", "fluency")}
    for name, low, high, shift in [("simpDA_2022", 0, 100, 0), ("simplikert_2022", 1, 5, 3)]:
        frame = pd.read_csv(data / f"ratings-simpeval/{name}.csv")
        frame["Answer.simplicity"] += shift  # the Likert set rates simplicity from -2 to 2
        yield name, table(frame, "Input.original", "Input.simplified", low, high, **answers)
    frame = pd.read_csv(data / "ratings-simplicity-da/simplicity_DA.csv")
    columns = {"adequacy": "meaning", "simplicity": "simplicity", "fluency": "fluency"}
    yield "ratings-simplicity-da", table(frame, "orig_sent", "simp_sent", 0, 100, **columns)
    frame = pd.read_csv(data / "ratings-asset/human_ratings.csv.gz")
    frame = frame.pivot_table("rating", ["original", "simplification"], "aspect").reset_index()
    yield "ratings-asset", table(frame, "original", "simplification", 0, 100, **columns)
    frame = pd.read_csv(data / "ratings-structural/structural_simplicity.csv", encoding="utf-8-sig")
    frame["simplicity"] += 3
    yield "ratings-structural", table(frame, "orig_sent", "simp_sent", 1, 5, **columns | {"fluency": "grammaticality"})


def mean_ratings(table: pd.DataFrame) -> pd.DataFrame:
    """One row for each source and text. A text with its source's letters is the source."""
    table = table.assign(source=table["source"].map(detokenised), text=table["text"].map(detokenised))
    copies = table["text"].map(letters) == table["source"].map(letters)
    table = table.assign(text=table["text"].where(~copies, table["source"]))
    return table.groupby(["source", "text"], as_index=False).mean()


def public_groups(data: Path) -> list[Group]:
    groups = []
    for name, table in rating_tables(data):
        for source, rows in mean_ratings(table).groupby("source"):
            ratings = [
                Rating(
                    row["text"],
                    "source" if row["text"] == source else "rewrite",
                    **{role: low + row[role] * (high - low) for role, (low, high) in SCALES.items() if role in row},
                )
                for row in rows.to_dict("records")
            ]
            groups.append(Group(name, source, tuple(ratings)))
    return groups
