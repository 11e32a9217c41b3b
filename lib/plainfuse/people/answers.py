"""What people answered, from the rows of Turkle's or Mechanical Turk's results, or of a sheet."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from plainfuse.errors import InputError
from plainfuse.people.tasks import TASK, Task
from plainfuse.ranking.pairs import SCALES
from plainfuse.text.lexicon import is_content

# Each thing that a row may say, and the plain names of the columns that say it.
ROLES = {
    "task": (f"input_{TASK}", TASK),
    "id": ("input_id", "id"),
    "source": ("input_source", "input_sentence", "input_original", "source"),
    "text": ("input_text", "input_simplified", "input_simplification", "text"),
    "rewrite": ("answer_rewrite", "answer_simplification", "rewrite"),
    "adequacy": ("answer_adequacy", "adequacy"),
    "simplicity": ("answer_simplicity", "simplicity"),
    "suggestion": ("suggestion",),
    "option_a": ("option_a",),
    "option_b": ("option_b",),
    "approved": ("approved",),
    "author": ("turkle_username", "workerid", "worker_id", "author", "rater"),
    "assignment": ("assignmentid", "assignment_id"),
    "status": ("assignmentstatus", "assignment_status"),
    "reject": ("reject",),
}
OF_A_REVIEW = ("task", "approved", "suggestion", "option_a", "option_b")  # a review sheet's other columns say nothing
_YES = frozenset({"yes", "y", "x", "ok", "okay", "true", "1", "approve", "approved", "✓", "✔"})
_NO = frozenset({"no", "n", "false", "0", "reject", "rejected"})
Key = tuple[str, str, str]  # id, author, text


@dataclass(frozen=True)
class Answer:
    place: str
    file: str
    says: Mapping[str, str]  # by role; none is empty
    task: Task | None  # the stored one that it names


@dataclass
class Answers:
    """For each table, its rows by key. None stands for a row that must go."""

    rewrites: dict[Key, dict | None] = field(default_factory=dict)
    ratings: dict[Key, dict | None] = field(default_factory=dict)
    approvals: dict[str, dict | None] = field(default_factory=dict)
    decisions: dict[tuple[str, str, str], dict | None] = field(default_factory=dict)  # by id, source and occurrence
    answered_anew: set[tuple[str, str]] = field(default_factory=set)  # id and author: a sheet replaces their rewrites
    passed_over: Counter[str] = field(default_factory=Counter)

    def counts(self) -> dict[str, int]:
        tables = ("rewrites", "ratings", "approvals", "decisions")
        stored = {name: sum(map(bool, getattr(self, name).values())) for name in tables}
        withdrawn = [*self.approvals.values(), *self.decisions.values()].count(None)
        return stored | dict(self.passed_over) | {"withdrawn": withdrawn}


def gather(rows: Sequence[Answer], author: str | None) -> Answers:
    """A fault in any row refuses them all, so that the mended file can simply be imported again."""
    found, statuses = Answers(), defaultdict(set)
    for row in rows:
        statuses[row.says.get("assignment")].add(_status(row))
    unknown = [row for row in rows if "task" in row.says and not row.task]
    if unknown and not any(row.task for row in rows):
        raise InputError(f"{unknown[0].place}: its task is unknown; give the --output that crowd-export was given")
    found.passed_over["unknown or removed tasks"] = len(unknown)
    for row in rows:
        if "task" in row.says and not row.task:
            continue
        if not (task := _task(row)):
            found.passed_over["unanswered"] += 1
        elif task.kind == "review":
            add = _add_decision if task.occurrence else _add_approval
            add(found, row, task, author or row.file)
        else:
            # Two downloads may hold one assignment. An approval is final, and may follow a rejection.
            known = statuses[row.says["assignment"]] if "assignment" in row.says else {_status(row)}
            _add_work(found, row, task, author, is_rejected="rejected" in known and "approved" not in known)
    return found


def _add_work(found: Answers, row: Answer, task: Task, author: str | None, is_rejected: bool) -> None:
    """A rewrite or a rating. One that was rejected must go from its table, unless another row gives it."""
    says, assignment = row.says, row.says.get("assignment")
    who = says.get("author") or author or (assignment and f"assignment {assignment}")
    if not who:
        raise InputError(f"{row.place}: nobody is named for this answer; fill in the name, or give --author")
    found.passed_over["rejected"] += is_rejected
    values: dict
    if task.kind == "rewrite":
        table, text, values = found.rewrites, says["rewrite"], {"source": task.source}
        if row.task and not assignment:
            found.answered_anew.add((task.id, who))
    else:
        given = {role: _rating(row, role) for role in ("adequacy", "simplicity") if role in says}
        table, text = found.ratings, str(task.text)
        values = {"source": task.source, "origin": task.origin, "rewrites": list(task.rewrites), **given}
    key = (task.id, who, text)
    earlier = table.setdefault(key, None) or {}
    if not assignment and any(earlier.get(name, value) != value for name, value in values.items()):
        raise InputError(f"{row.place}: {who} answered this otherwise in an earlier row; keep one answer")
    if not is_rejected:
        table[key] = earlier | values


def _status(row: Answer) -> str:
    """A requester rejects work by a reason in the `Reject` column, before the status says so."""
    is_refused = row.says.get("reject", "no").lower() not in ("no", "n", "false", "0")
    return "rejected" if is_refused else row.says.get("status", "").lower()


def _task(row: Answer) -> Task | None:
    """The question that the row answers, or none if it gives no answer."""
    says = row.says
    given = {
        "review": "approved" in says,
        "rate": "adequacy" in says or "simplicity" in says,
        "rewrite": "rewrite" in says,
    }
    if not (kinds := [kind for kind, is_given in given.items() if is_given]):
        return None
    if row.task:
        return row.task if row.task.kind in kinds else None
    for role in ("source", "text") if kinds[0] == "rate" else ("source",):
        if role not in says:
            raise InputError(
                f"{row.place}: an answer has no {role}; if it is in another column, add --column {role}=NAME"
            )
    return Task(kinds[0], says["id"], says["source"], says.get("text"))


def _rating(row: Answer, role: str) -> float:
    low, high = SCALES[role]
    with suppress(ValueError):
        if low <= (value := float(row.says[role].replace(",", ".").replace("−", "-"))) <= high:
            return value
    raise InputError(f"{row.place}: {role} is {row.says[role]!r}; it must be a number from {low} to {high}")


def _approved_text(row: Answer, task: Task) -> str | None:
    """None withdraws an approval. An empty text approves that a document's passage is dropped."""
    typed = row.says["approved"]
    word = typed.lower().rstrip(".!")
    if word == "withdraw":
        return None
    if word in _NO:
        return task.source.strip()
    if word in _YES:
        cell = "suggestion"
    elif task.occurrence and word in ("a", "b"):
        cell = f"option_{word}"
    elif _is_a_remark(typed, task):
        raise InputError(f"{row.place}: approved says {typed!r}; type yes, no, withdraw or the whole text")
    else:
        return typed
    is_dropped = cell == "suggestion" and task.text == ""
    if cell not in row.says and not is_dropped:
        raise InputError(f"{row.place}: there is no {cell.replace('_', ' ')} to approve; type the text under approved")
    return row.says.get(cell, "")


def _add_approval(found: Answers, row: Answer, task: Task, approver: str) -> None:
    text = _approved_text(row, task)
    approval = None if text is None else {"source": task.source, "text": text, "approver": approver}
    _require_agreement(row, task, found.approvals.setdefault(task.id, approval), approval)


def _add_decision(found: Answers, row: Answer, task: Task, approver: str) -> None:
    """Whether a passage stays or is dropped is a matter of its own document, so that decision is not shared."""
    decision = None
    if (text := _approved_text(row, task)) is not None:
        wording = text if text == task.source else re.sub(r"[ \t]*\n\s*", " ", text)  # a passage is on one line
        decision = {"text": wording, "offered": task.text, "is_shared": bool(text and task.text), "approver": approver}
    key = (task.id, task.source, str(task.occurrence))
    _require_agreement(row, task, found.decisions.setdefault(key, decision), decision)


def _require_agreement(row: Answer, task: Task, earlier: dict | None, later: dict | None) -> None:
    if (earlier and earlier["text"]) != (later and later["text"]):
        raise InputError(f"{row.place}: an earlier row decides otherwise for the id {task.id!r}; keep one decision")


def _is_a_remark(typed: str, task: Task) -> bool:
    """It would be published. Text that this takes for a remark can be typed as the suggestion, and approved."""
    words, asked = (re.findall(r"\w+", text.lower()) for text in (typed, f"{task.source} {task.text or ''}"))
    is_unrelated = set(filter(is_content, words)).isdisjoint(asked)
    if len(words) < 3:
        return is_unrelated or len(task.source.split()) > 3
    return is_unrelated and (words[0] in _YES | _NO or not typed.endswith("."))
