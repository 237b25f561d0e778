"""What the page may ask for. Each action takes a workspace and the request's arguments, and returns JSON's types."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TypeVar

from seedset.entities.names import name_key
from seedset.entities.spellings import key
from seedset.errors import SeedsetError, unknown
from seedset.exports.exporting import FORMATS
from seedset.exports.marking import parts, quote
from seedset.facts.decisions import Decisions
from seedset.facts.finders import REVERSE, learned_slots
from seedset.facts.slots import ENTITY_TYPES, SLOTS, relation_key
from seedset.lists.methods import RUNS_OUT
from seedset.readers.seeds import list_name
from seedset.results import Evidence
from seedset.store import facts, lists, review, sources
from seedset.web.completion import completer
from seedset.workspace import Workspace

Json = dict[str, Any]
Action = TypeVar("Action", bound=Callable[..., Any])

#: Each action's lane and function. One with no lane is quick, and never waits for a model.
ACTIONS: dict[str, tuple[str | None, Callable[..., Any]]] = {}

_CANDIDATES = 60
_NAMED = (*ENTITY_TYPES, "misc")


class Download(NamedTuple):
    name: str
    file: BytesIO


def action(lane: str | None = None) -> Callable[[Action], Action]:
    def register(function: Action) -> Action:
        ACTIONS[function.__name__] = lane, function
        return function

    return register


@action()
def overview(ws: Workspace) -> Json:
    return asdict(ws.status()) | {"name": ws.path.name}


@action()
def decide(ws: Workspace, changes: list[Json]) -> None:
    """Some calls of `accept`, `reject`, `forget`, `merge`, `split` and `restore`: all of them or none."""
    verbs = {verb.__name__: verb for verb in (ws.accept, ws.reject, ws.forget, ws.merge, ws.split, ws.restore)}
    with ws.db.transaction():
        for change in changes:
            verbs[change["verb"]](*change["args"], **change.get("options", {}))
            for term, score in change.get("scores", ()):
                review.put_answer(ws.db, change["args"][0], key(term), score)


@action()
def decisions(ws: Workspace) -> list[Json]:
    return ws.decisions().to_dicts()


@action("lists")
def complete(ws: Workspace, typed: str, names_only: bool = False) -> list[tuple[str, int]]:
    return completer(ws.grower(), names_only).complete(typed)


@action("lists")
def start_list(ws: Workspace, name: str, seeds: list[str]) -> str:
    if (name := list_name(name)) in lists.names(ws.db):
        raise SeedsetError(f"There is already a list {name!r}. Open that one, or choose another name.")
    ws.grow(name, seeds)
    return name


@action("lists")
def rank(ws: Workspace, name: str) -> list[Json]:
    return [
        vars(member) | {"quotes": [quote(span, member.mentions) for span in member.evidence]}
        for member in ws.grow(name, top=_CANDIDATES, keep=False)
    ]


@action("lists")
def regrow(ws: Workspace, name: str) -> None:
    """Bring the results that a list keeps, and that exports hold, up to date with its answers."""
    if name in lists.names(ws.db):
        ws.grow(name)


@action()
def list_state(ws: Workspace, name: str) -> Json:
    lists.require(ws.db, name)
    return {
        "accepted": lists.decided(ws.db, name, member=True),
        "rejected": lists.decided(ws.db, name, member=False),
        "patterns": lists.banned_patterns(ws.db, name),
        "answers": review.answers(ws.db, name),
        "runs_out": RUNS_OUT,
    }


@action("lists")
def rename_list(ws: Workspace, name: str, new_name: str) -> str:
    ws.rename_list(name, new_name)
    return list_name(new_name)


@action("lists")
def delete_list(ws: Workspace, name: str) -> None:
    ws.delete_list(name)


@action("facts")
def profile(ws: Workspace, name: str, doc: str | None = None) -> Json:
    """Each fact once, though several slots may give it."""
    made, slots = Decisions(ws.db), SLOTS | learned_slots(ws.db)
    rows: dict[tuple[str, bool, str], Json] = {}
    for answer in ws.ask(name, doc=doc):
        slot = slots[answer.slot]
        if slot.reverse or slot.level in (None, "specific"):
            label = slot.name.removeprefix(REVERSE).rpartition(":")[2].replace("_", " ")
            rows[slot.relation.name, slot.reverse, answer.object] = {
                field: getattr(answer, field) for field in ("slot", "object", "type", "confidence", "support", "rival")
            } | {
                "label": f"{label} (from the other side)" if slot.name.startswith(REVERSE) else label,
                "entity": answer.type in _NAMED or slot.name not in SLOTS,
                "accepted": made.verdict(name, slot, answer.object),
                "quotes": [quote(span, [answer.filler], [name, answer.object]) for span in answer.evidence],
            }
    types = [row["slot"][:3] for row in rows.values() if row["slot"] in SLOTS]
    keys = set(map(name_key, made.names(name)))
    about = [row for row in ws.decisions() if row.kind != "term" and row.verdict != "accepted"]
    about = [row for row in about if not keys.isdisjoint(map(name_key, (row.of or row.name, row.value)))]
    return {"type": types[0] if types else None, "facts": list(rows.values()), "decisions": list(map(asdict, about))}


@action()
def relations(ws: Workspace) -> list[Json]:
    return [relation(ws, name) for name in facts.relation_names(ws.db)]


@action()
def relation(ws: Workspace, name: str) -> Json:
    """What was taught, and what the last `learn` found."""
    if not (stored := facts.get_relation(ws.db, name)):
        raise unknown("learned relation", name, facts.relation_names(ws.db))
    made, slot = Decisions(ws.db), learned_slots(ws.db)[name]
    pairs = [
        pair
        | {"quotes": [quote(Evidence(**span), names=[pair["subject"], pair["object"]]) for span in pair["evidence"]]}
        | {"accepted": made.verdict(pair["subject"], slot, pair["object"])}
        for pair in stored.results
    ]
    return {"name": name, "examples": stored.lesson["examples"], "says": stored.lesson["says"], "pairs": pairs}


@action("facts")
def learn(ws: Workspace, name: str, examples: Sequence[Sequence[str]] = (), says: str | None = None) -> str:
    if (examples or says) and relation_key(name) in facts.relation_names(ws.db):
        raise SeedsetError(f"There is already a relation {name!r}. Open that one, or choose another name.")
    ws.learn(name, examples, says=says)
    return relation_key(name)


@action()
def document(ws: Workspace, doc: str, span: Sequence[int], marks: list[Sequence[int]], reach: int) -> Json:
    """The text within `reach` characters of a span."""
    text = ws.document(doc).text
    start, end = max(span[0] - reach, 0), span[1] + reach
    evidence, *marked = ((a - start, b - start) for a, b in (span, *marks))
    shown = parts(text[start:end], evidence=[evidence], mark=marked)
    return {"parts": shown, "before": start > 0, "after": end < len(text)}


@action()
def search(ws: Workspace, query: str, top: int) -> list[Json]:
    return [
        {"doc": hit.doc, "count": hit.count, "quotes": [quote(span, hit.mentions) for span in hit.evidence]}
        for hit in ws.search(query, top=top)
    ]


@action()
def exports(ws: Workspace) -> Json:
    formats = {name: chosen.about for name, chosen in FORMATS.items()}
    return {"formats": formats, "extracted": sources.extraction_progress(ws.db)}


@action("bulk")
def extract(ws: Workspace) -> int:
    return len(ws.extract())


@action("lists")
def export(ws: Workspace, format: str, status: Sequence[str] = ()) -> Download:
    """In the lane of `regrow`, so that it holds the latest results."""
    with TemporaryDirectory() as folder:
        out = Path(folder, f"seedset-{format}{FORMATS[format].suffix or '.zip'}")
        ws.export(format, out, status=status)
        return Download(out.name, BytesIO(out.read_bytes()))
