"""A report in one file. It has no script and loads nothing, so it is safe to send and to open."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path

from seedset.exports.contents import UNREVIEWED, Contents, FactRow, TermRow
from seedset.exports.marking import quote
from seedset.results import Evidence

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
"""


def write(contents: Contents, out: Path) -> None:
    with out.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in _report(contents))


def _report(contents: Contents) -> Iterator[str]:
    lists, subjects = defaultdict(list), defaultdict(list)
    for term in contents.terms:
        lists[term.list].append(term)
    for fact in contents.facts:
        subjects[fact.subject].append(fact)
    title = escape(contents.db.path.stem)
    style = Path(__file__).with_name("report.css").read_text("utf-8")
    yield f"{_HEAD}<title>{title}: a seedset report</title>\n<style>\n{style}</style>"
    yield f"<header><h1>{title}</h1>"
    yield f"<p>{_counted(contents.terms, 'term')} and {_counted(contents.facts, 'fact')}, found with seedset."
    yield "A person chose those marked accepted. A number is a model's confidence in one that nobody has checked.</p>"
    links = [f'<a href="#list{number}">{escape(name)}</a>' for number, name in enumerate(lists)]
    links += ['<a href="#facts">Facts</a>'] * bool(subjects)
    yield f"<nav>{''.join(links)}</nav></header>"
    for number, (name, terms) in enumerate(lists.items()):
        yield f'<h2 id="list{number}">{escape(name)} <small>{_counted(terms, "term")}</small></h2><table>'
        for term in terms:
            aliases = f"<small>also {escape(', '.join(term.aliases))}</small>" if term.aliases else ""
            yield _row(term, escape(term.term) + aliases, [_quotation(span, term.mentions) for span in term.evidence])
        yield "</table>"
    if subjects:
        yield f'<h2 id="facts">Facts <small>{_counted(contents.facts, "fact")}</small></h2>'
    for subject in sorted(subjects, key=lambda name: (name.casefold(), name)):
        yield f"<h3>{escape(subject)}</h3><table>"
        for fact in subjects[subject]:
            relation = fact.relation.rpartition(":")[2].replace("_", " ") + " (sources disagree)" * fact.rival
            quotations = [_quotation(span, name=fact.object) for span in fact.evidence]
            yield _row(fact, f"<small>{escape(relation)}</small>{escape(fact.object)}", quotations)
        yield "</table>"
    yield "</html>"


def _row(row: TermRow | FactRow, heading: str, quotations: list[str]) -> str:
    status = f"{row.confidence:.2f}" if row.status == UNREVIEWED else row.status
    evidence, more = "".join(quotations[:1]), quotations[1:]
    if more:
        evidence += f"<details><summary>{_counted(more, 'more sentence')}</summary>{''.join(more)}</details>"
    return f'<tr class="{row.status}"><th>{heading}</th><td class="status">{status}</td><td>{evidence}</td></tr>'


def _quotation(span: Evidence, mentions: Sequence[Evidence] = (), name: str | None = None) -> str:
    parts = quote(span, mentions, [name] if name else [])["parts"]
    text = "".join(f"<mark>{escape(part)}</mark>" if kinds else escape(part) for part, kinds in parts)
    return f'<blockquote dir="auto">{text} <cite>{escape(span.place)}</cite></blockquote>'


def _counted(things: Sequence[object], noun: str) -> str:
    return f"{len(things):,} {noun}{'s' * (len(things) != 1)}"
