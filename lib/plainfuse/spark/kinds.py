"""What differs between the two jobs that fill result tables."""

from collections.abc import Callable
from dataclasses import dataclass

from plainfuse.pipeline.document import simplify_document
from plainfuse.pipeline.flow import STEPS
from plainfuse.pipeline.records import Work
from plainfuse.settings import Settings
from plainfuse.spark.schemas import CANDIDATES, DOCUMENTS, RATINGS, REWRITES, SIMPLIFICATIONS, Table

Step = Callable[[Work, Settings], Work]


@dataclass(frozen=True)
class Kind:
    results: Table
    text_column: str  # in the input and in the results
    optional_columns: tuple[str, ...]
    steps: tuple[Step, ...]
    other_tables: tuple[Table, ...]

    @property
    def is_documents(self) -> bool:
        return self.results is DOCUMENTS

    @property
    def queue(self) -> str:
        """Where a run keeps the texts that it has yet to compute, inside the output."""
        return f"_staging/{self.results.name}_queue"

    @property
    def staging(self) -> str:
        """Where a computed chunk waits to be published."""
        return f"_staging/{self.results.name}"


KINDS = {
    "simplifications": Kind(
        SIMPLIFICATIONS, "source", ("id", "rewrite", "rewrites", "author"), STEPS, (CANDIDATES, REWRITES, RATINGS)
    ),
    "documents": Kind(DOCUMENTS, "text", ("id", "category"), (simplify_document,), ()),
}
