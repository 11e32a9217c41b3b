"""The stored tables. docs/tables.md lists these columns, and a test keeps it in step."""

from dataclasses import dataclass

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Table:
    name: str
    comment: str
    key: tuple[str, ...]
    columns: dict[str, tuple[str, str]]  # name -> (SQL type, comment)

    @property
    def schema(self) -> str:
        return ", ".join(f"{name} {kind}" for name, (kind, _) in self.columns.items())


FINDING = "struct<kind:string,side:string,start:int,end:int,reason:string>"
_FINDINGS = {
    "risk": ("double", "The chance that a careful reader would call it faulty, from 0 to 1; null if it was not read"),
    "findings": (
        f"array<{FINDING}>",
        "What the checks found: a kind, offsets into the `source` or the `text`, and why",
    ),
}
_ID = {"id": ("string", "The input's id, or sha2(source, 256) where it has none")}
_RESULT_KEY = {"result_key": ("string", "Hash of the row's content and the run's signature")}
_RUN = {"run_id": ("string", "The run that wrote this row")}
_PROCESSED_AT = {"processed_at": ("timestamp", "When it was computed")}

SIMPLIFICATIONS = Table(
    "simplifications",
    "The chosen text for each input text and dial level",
    ("id", "simplicity"),
    {
        **_ID,
        "simplicity": ("decimal(3,2)", "The dial: 0 weighs adequacy alone, 1 simplicity alone"),
        "source": ("string", "The text as read"),
        "simplification": ("string", "The chosen text"),
        "origin": ("string", "source, rewrite, grammar, model or fusion; mixed if its sentences differ in this"),
        "changed": ("boolean", "Whether it differs from the source"),
        "status": (
            "string",
            "simplified or approved; or why not: no_candidates, all_stopped, source_best, "
            "heading, code, numbers, not_english",
        ),
        "score": ("double", "The winner's lead over the source, less the cost of its risk, as a mean over sentences"),
        "words_before": ("int", "Words in the source"),
        "words_after": ("int", "Words in the simplification"),
        "grade_before": ("double", "Flesch-Kincaid grade of the source"),
        "grade_after": ("double", "Flesch-Kincaid grade of the simplification"),
        "warning": ("string", "For approved text that is above max_risk, its findings in one line"),
        "author": ("string", "Who wrote the chosen text, or the parts of it; null for the source"),
        **_FINDINGS,
        **_RESULT_KEY,
        **_RUN,
        **_PROCESSED_AT,
    },
)

DOCUMENTS = Table(
    "documents",
    "The simplified form of each document",
    ("id",),
    {
        "id": ("string", "The input's id; a file's path inside the input folder; or else sha2(text, 256)"),
        "text": ("string", "The document as read; for Word, its prose"),
        "category": ("string", "Its category, if the input gives one"),
        **{name: column for name, column in SIMPLIFICATIONS.columns.items() if name not in ("id", "source")},
        "status": ("string", "simplified, unchanged, or nothing_fits if --max-words left nothing"),
        "grade_reached": ("boolean", "Whether grade_after is at or under --grade; null without it"),
        "sentences": (
            "array<struct<source:string,simplification:string,origin:string,status:string,"
            f"author:string,risk:double,findings:array<{FINDING}>,kind:string,heading:string,block:int,line:int>>",
            "What became of each passage, in order; docs/documents.md lists the statuses",
        ),
        "dropped": ("array<string>", "Those that --max-words left out"),
        "above_grade": ("array<string>", "The passages that keep it from --grade, the weightiest first"),
        "file_format": ("string", "markdown, text, html or word; null if it came in a table"),
        "file_encoding": ("string", "Of a text file, so that `export` writes the same bytes"),
        "file_bytes": ("binary", "A Word file as it was read"),
    },
)

CANDIDATES = Table(
    "candidates",
    "The texts that were considered, and what became of each",
    ("id", "result_key", "text_hash"),
    {
        **_ID,
        **_RESULT_KEY,
        "text_hash": ("string", "Hash of the sentence's number and the text"),
        "sentence": ("int", "Which sentence or passage it stands for, from 0; a text with rewrites counts as one"),
        "text": ("string", "The candidate"),
        "origin": ("string", "Who proposed it"),
        "author": (
            "string",
            "A rewrite's `author` or else its column; a model's name; for a fusion, its parents' authors",
        ),
        "spans": ("array<struct<text:string,parent:string>>", "Its pieces in order, and who gave each"),
        "features": ("map<string,double>", "What the ranker saw"),
        "scores": ("map<string,double>", "Lead over the source by dial level, as in scores['0.50']"),
        "ranks": ("map<string,int>", "Rank from 1 by dial level; empty if it was stopped or missed the shortlist"),
        **_FINDINGS,
        "stopped_by": ("string", "The kind of finding that stopped it, or null"),
        "stopped_because": ("string", "That finding's reason"),
        "passage_key": ("string", "For a document: hash of the passage, its context and the run's signature"),
        **_RUN,
    },
)

CHECKS = Table(
    "checks",
    "What `check` found in each text, set against its source",
    ("id",),
    {
        "id": ("string", "The input's id, or sha2 of the source, a line break and the text"),
        "source": ("string", "The source as read"),
        "text": ("string", "The text that was checked"),
        **_FINDINGS,
        "passed": ("boolean", "Whether its risk is at most --max-risk, and no finding is certain"),
        **_RESULT_KEY,
        **_RUN,
        **_PROCESSED_AT,
    },
)

AUDITS = Table(
    "audits",
    "What `audit` found in each page",
    ("id",),
    {
        "id": DOCUMENTS.columns["id"],
        "source": ("string", "The page as read; for Word, its prose"),
        "grade": ("double", "Flesch-Kincaid grade of its sentences; null if it has none"),
        "words": ("int", "Its words, with those of headings and labels"),
        "sentences": ("int", "Its sentences"),
        "hard_share": ("double", "The share of them that are hard"),
        "priority": ("double", "Findings in 100 words; a shorter page counts as having 100"),
        "findings": (f"array<{FINDING}>", "Each with a kind, offsets into `source`, and why; docs/audit.md lists them"),
        "excerpts": (
            "array<struct<line:int,term:string,before:string,words:string,after:string>>",
            "For each finding, its line, the term that it is about, and its words as a reader sees them",
        ),
        **_RESULT_KEY,
        **_RUN,
        **_PROCESSED_AT,
    },
)

ANSWERS = Table(
    "answers",
    "A served model's replies, kept so that none is paid for twice",
    ("request",),
    {
        "request": ("string", "Hash of the passage, a hyphen, and hash of the request; the custom_id in a batch file"),
        "reply": ("string", "Its text, without any reasoning"),
        "problem": ("string", "Null; or cut_off, refused, filtered or too_long"),
        "model": ("string", "As the server names it"),
        "prompt_tokens": ("bigint", "As the server counted them"),
        "completion_tokens": ("bigint", "The same"),
        "waited": ("double", "Seconds that the request waited, for rate limits and before retries"),
        **_RUN,
    },
)

REJECTS = Table(
    "rejects",
    "Input rows that a run could not use; cleared once they are fixed",
    ("place", "row_hash"),
    {
        "place": ("string", "The file or table, with the line where the format has lines"),
        "row_hash": ("string", "Hash of the row"),
        "row": ("string", "The row as read, in JSON"),
        "id": ("string", "Its id, if it has one"),
        "reason": (
            "string",
            "malformed_row, no_source, id_conflict, sentence_too_long, text_too_long or error; "
            "for a document, also other_format or unreadable_file",
        ),
        "detail": ("string", "The reason in words"),
        "input": ("string", "The input that the run was given"),
        **_RUN,
    },
)

RUNS = Table(
    "runs",
    "One row for each run",
    ("run_id",),
    {
        "run_id": ("string", "Start time and a random part"),
        "started_at": ("timestamp", "When it began"),
        "finished_at": ("timestamp", "When it ended, or null"),
        "status": ("string", "running, succeeded or failed; a killed run is marked failed by the next"),
        "error": ("string", "Why it failed"),
        "input": ("string", "The input that it was given"),
        "settings": ("string", "Every setting, in JSON"),
        "signature": ("string", "Hash of the settings, models and code that results depend on"),
        "rows_read": ("bigint", "current + processed + rejected; with rows_left, every input row that is not empty"),
        "rows_current": ("bigint", "Rows whose result was already stored"),
        "rows_processed": ("bigint", "Rows whose result this run stored"),
        "rows_rejected": ("bigint", "Rows that went to rejects"),
        "rows_left": ("bigint", "Rows left for the next run, by --limit, --max-minutes or a failure"),
        "passages_reused": ("bigint", "Passages of documents that were taken from `candidates`, and not computed"),
        "ids_removed": ("bigint", "Ids that --remove-missing deleted"),
        "origins": ("map<string,bigint>", "Results that this run stored, by origin"),
        "stopped": ("map<string,bigint>", "Candidates that were stopped, by guard"),
        "seconds": ("map<string,double>", "Driver time for read, compute and publish; summed worker time by step"),
        "requests": ("bigint", "Answers that this run got from a served model, live or from files"),
        "prompt_tokens": ("bigint", "Their prompts' tokens"),
        "completion_tokens": ("bigint", "Their replies' tokens"),
        "waited": ("double", "Seconds that they waited in all, for rate limits and before retries"),
        "requests_left": ("bigint", "Requests that it wrote to the folder of llm.batch"),
        "audit_totals": ("map<string,double>", "For `audit`: the figures of all stored pages when the run ended"),
        "input_version": ("bigint", "The version that it read of a Delta input with the change feed on"),
        "changes_since": ("bigint", "The version after which it read that feed; null if it read the whole input"),
        "bookmark": ("string", "Hash of all that must stay the same for a later run to go on from input_version"),
    },
)

REWRITES = Table(
    "rewrites",
    "People's rewrites; simplify adds them to those in its input",
    ("id", "author", "text"),
    {
        "id": ("string", "The id of the text that was rewritten"),
        "source": ("string", "That text; the rewrite is used only while it is unchanged. Null: always"),
        "text": ("string", "The rewrite"),
        "author": ("string", "Who wrote it"),
    },
)

RATINGS = Table(
    "ratings",
    "People's ratings; simplify chooses by them, and train-ranker learns from them",
    ("id", "rater", "text"),
    {
        "id": ("string", "The id of the text that was simplified"),
        "source": ("string", "That text"),
        "text": ("string", "The simplification that was rated"),
        "origin": ("string", "Its origin; null counts as rewrite"),
        "rewrites": ("array<string>", "The rewrites that it was made from, if any"),
        "rater": ("string", "Who rated it"),
        "adequacy": ("double", "How much of the meaning it keeps, 1 to 5"),
        "simplicity": ("double", "How much simpler it is than the source, -2 to 2"),
        "overall": ("double", "A single score, 0 to 100, beside or in place of those two"),
    },
)

APPROVALS = Table(
    "approvals",
    "Text that an editor approved; it is the result at every dial level",
    ("id",),
    {
        "id": ("string", "The id of the text"),
        "source": ("string", "That text; the approval holds only while it is unchanged"),
        "text": ("string", "What was approved"),
        "approver": ("string", "crowd-import's --author, or the sheet's file name"),
    },
)

DECISIONS = Table(
    "decisions",
    "What editors decided for passages of documents; it holds wherever the passage recurs",
    ("id", "source", "occurrence"),
    {
        "id": ("string", "The document in which it was decided; there it wins over any other decision"),
        "source": ("string", "The passage"),
        "occurrence": ("string", "Which of that document's equal passages it is, as in `1 of 2`"),
        "text": ("string", "The wording that was approved; the source if it was to stay; empty if it was deleted"),
        "offered": ("string", "The wording that the editor was shown"),
        "is_shared": ("boolean", "Whether it holds elsewhere; not so for a deletion, or an edit beside one"),
        "approver": ("string", "crowd-import's --author, or the file's name"),
        "decided_at": ("timestamp", "When it was imported; in other documents, the latest decision holds"),
    },
)

RATERS = Table(
    "raters",
    "How each rater compares with the others",
    ("rater",),
    {
        "rater": ("string", "As in ratings"),
        "ratings": ("bigint", "Texts that they rated"),
        "compared": ("bigint", "Those that two or more others rated too"),
        "lone": ("bigint", "Those on which they were two points or more from all the others, on either scale"),
        "flagged": ("boolean", "Whether lone is half of compared or more, and compared is 5 or more"),
    },
)

TASKS = Table(
    "tasks",
    "The questions that crowd-export wrote out",
    ("task",),
    {
        "task": ("string", "The value of plainfuse_task in the files"),
        "kind": ("string", "rewrite, rate or review"),
        "id": ("string", "The id of the text"),
        "source": ("string", "That text, or for a rating one of its sentences"),
        "text": ("string", "The candidate to rate, or the suggestion to review"),
        "origin": ("string", "The candidate's origin"),
        "rewrites": ("array<string>", "The rewrites that the candidate was made from"),
        "occurrence": ("string", "For a passage of a document, as in `decisions`"),
    },
)

TABLES = (
    SIMPLIFICATIONS,
    CANDIDATES,
    DOCUMENTS,
    CHECKS,
    AUDITS,
    ANSWERS,
    REJECTS,
    RUNS,
    REWRITES,
    RATINGS,
    APPROVALS,
    DECISIONS,
    RATERS,
    TASKS,
)
