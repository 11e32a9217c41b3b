"""What differs between the jobs that fill result tables."""

from dataclasses import dataclass

from plainfuse.spark.tables.schemas import (
    AUDITS,
    CANDIDATES,
    CHECKS,
    DOCUMENTS,
    RATINGS,
    REWRITES,
    SIMPLIFICATIONS,
    Table,
)


@dataclass(frozen=True)
class Kind:
    results: Table
    text_column: str  # in the input and in the results
    optional_columns: tuple[str, ...]
    other_tables: tuple[Table, ...]

    @property
    def is_documents(self) -> bool:
        return self.results is DOCUMENTS

    @property
    def is_checks(self) -> bool:
        return self.results is CHECKS

    @property
    def is_audits(self) -> bool:
        return self.results is AUDITS

    @property
    def reads_files(self) -> bool:
        """Whether each file of a folder is one text."""
        return self.is_documents or self.is_audits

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
        SIMPLIFICATIONS, "source", ("id", "rewrite", "rewrites", "author"), (CANDIDATES, REWRITES, RATINGS)
    ),
    "checks": Kind(CHECKS, "source", ("id",), ()),
    "audits": Kind(AUDITS, "text", ("id",), ()),
    "documents": Kind(DOCUMENTS, "text", ("id", "category"), (CANDIDATES,)),
}
