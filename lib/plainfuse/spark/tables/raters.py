"""Raters who disagree with everyone."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

_FAR = 2  # points of a five-point scale
_ENOUGH = 5  # texts


def disagreement(ratings: DataFrame) -> DataFrame:
    """The `raters` table. A rating is lone if, on either scale, it is far from each of two or more others."""
    answer = F.struct("rater", "adequacy", "simplicity")
    rows = ratings.dropna(subset="rater").withColumn(
        "all", F.collect_list(answer).over(Window.partitionBy("id", "source", "text"))
    )
    others = F.filter("all", lambda other: other["rater"] != F.col("rater"))

    def nearest(scale: str) -> Column:
        return F.array_min(F.transform(others[scale], lambda theirs: F.abs(theirs - F.col(scale))))

    compared = F.size(others) >= 2
    counts = rows.groupBy("rater").agg(
        F.count("*").alias("ratings"),
        F.count_if(compared).alias("compared"),
        F.count_if(compared & (F.greatest(nearest("adequacy"), nearest("simplicity")) >= _FAR)).alias("lone"),
    )
    return counts.withColumn("flagged", (F.col("compared") >= _ENOUGH) & (2 * F.col("lone") >= F.col("compared")))
