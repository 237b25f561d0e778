"""The knowledge graph, for Neo4j, as GraphML and as RDF. Each edge carries its confidence, status and evidence.

The files are written edge by edge. A graph library would first build them in memory, at up to 20 KB an edge.
"""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from html import escape
from itertools import chain
from pathlib import Path
from typing import Any
from urllib.parse import quote

from xxhash import xxh3_64_hexdigest

from seedset.exports.contents import REJECTED, Contents
from seedset.results import Evidence

ENTITY, VALUE, LIST = "Entity", "Value", "List"
_ENTITY_TYPES = ("per", "org", "gpe", "misc", "any")
_NOT_IN_XML = re.compile(r"[\x00-\x1f\ufffe\uffff]")
_GRAPHML_KEYS = {"node": ("label", "kind", "type"), "edge": ("label", "confidence", "status", "doc", "evidence")}
_PREFIXES = {
    "prov": "http://www.w3.org/ns/prov#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "relation": "urn:seedset:relation:",
    "seedset": "urn:seedset:",
}
_as_json = json.JSONEncoder(ensure_ascii=False).encode


@dataclass(frozen=True, order=True)
class Node:
    kind: str
    name: str

    @property
    def id(self) -> str:
        return f"{self.kind.lower()}:{quote(self.name.replace('_', '%5F').replace(' ', '_'), safe='')}"


@dataclass(frozen=True)
class Edge:
    start: Node
    relation: str
    end: Node
    confidence: float
    status: str
    evidence: tuple[Evidence, ...]

    def properties(self) -> dict[str, Any]:
        """Flat values. All the evidence is one JSON string, whose escapes carry any character through XML and CSV."""
        evidence = json.dumps([asdict(span) for span in self.evidence])
        doc = _escaped(self.evidence[0].doc) if self.evidence else ""
        return {"confidence": float(self.confidence), "status": self.status, "doc": doc, "evidence": evidence}


def _graph(contents: Contents) -> tuple[dict[Node, str], list[Edge]]:
    """Each node's type, and an edge for each fact and for each term's place in a list."""
    edges = [
        Edge(Node(ENTITY, row.term), "in_list", Node(LIST, row.list), row.confidence, row.status, row.evidence)
        for row in contents.terms
    ]
    types: dict[Node, str] = {}
    for row in contents.facts:
        start, end = Node(ENTITY, row.subject), Node(ENTITY if row.type in _ENTITY_TYPES else VALUE, row.normalized)
        relation = re.sub("^(?:per|org|gpe):", "", row.relation)
        edges.append(Edge(start, relation, end, row.confidence, row.status, row.evidence))
        for node, type_ in ((start, row.subject_type), (end, row.type)):
            if type_ != "any":
                types.setdefault(node, type_)
    return {node: types.get(node, "") for node in sorted({n for edge in edges for n in (edge.start, edge.end)})}, edges


def _escaped(name: str) -> str:
    return _NOT_IN_XML.sub(lambda found: f"\\u{ord(found[0]):04x}", name)


def write_neo4j(contents: Contents, out: Path) -> None:
    nodes, edges = _graph(contents)
    out.mkdir()
    _write_csv(
        out / "nodes.csv",
        ["id:ID", "name", "type", ":LABEL"],
        ([node.id, _escaped(node.name), type_, node.kind] for node, type_ in nodes.items()),
    )
    _write_csv(
        out / "relationships.csv",
        [":START_ID", ":END_ID", ":TYPE", "confidence:float", "status", "doc", "evidence"],
        ([edge.start.id, edge.end.id, edge.relation.upper(), *edge.properties().values()] for edge in edges),
    )


def _write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(chain([header], rows))


def write_graphml(contents: Contents, out: Path) -> None:
    nodes, edges = _graph(contents)

    def data(of: str, **values: object) -> str:
        return "".join(f'<data key="{of}_{key}">{escape(str(value), False)}</data>' for key, value in values.items())

    with out.open("w", encoding="utf-8", newline="\n") as file:
        file.write('<?xml version="1.0" encoding="utf-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        for of, keys in _GRAPHML_KEYS.items():
            for key in keys:
                type_ = "double" if key == "confidence" else "string"
                file.write(f'<key id="{of}_{key}" for="{of}" attr.name="{key}" attr.type="{type_}"/>\n')
        file.write('<graph edgedefault="directed">\n')
        for node, type_ in nodes.items():
            values = data("node", label=_escaped(node.name), kind=node.kind, type=type_)
            file.write(f'<node id="{node.id}">{values}</node>\n')
        for number, edge in enumerate(edges):
            values = data("edge", label=_escaped(edge.relation), **edge.properties())
            file.write(f'<edge id="e{number}" source="{edge.start.id}" target="{edge.end.id}">{values}</edge>\n')
        file.write("</graph>\n</graphml>\n")


def write_turtle(contents: Contents, out: Path) -> None:
    with out.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"@prefix {name}: <{iri}> .\n" for name, iri in _PREFIXES.items())
        for subject, properties in _descriptions(*_graph(contents)):
            file.write(f"\n{subject} " + " ;\n    ".join(map(" ".join, properties)) + " .\n")


def _descriptions(nodes: dict[Node, str], edges: list[Edge]) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """Each edge is a triple, unless it was rejected, and an `rdf:Statement` that holds its provenance."""
    terms = {node: _literal(node.name) if node.kind == VALUE else f"<urn:seedset:{node.id}>" for node in nodes}
    for node, type_ in nodes.items():
        if node.kind != VALUE:
            label = "rdfs:label", _literal(node.name)
            yield terms[node], [("a", f"seedset:{node.kind}"), label, *_own(type=type_ or None)]
    for edge in edges:
        start, relation, end = terms[edge.start], f"<{_PREFIXES['relation']}{quote(edge.relation)}>", terms[edge.end]
        if edge.status != REJECTED:
            yield start, [(relation, end)]
        cited = {_named("evidence", span): span for span in edge.evidence}
        yield (
            _named("statement", edge),
            [
                *(("a", "rdf:Statement"), ("rdf:subject", start), ("rdf:predicate", relation), ("rdf:object", end)),
                *_own(confidence=float(edge.confidence), status=edge.status),
                *(("prov:wasDerivedFrom", name) for name in cited),
            ],
        )
        yield from ((name, _own(**asdict(span))) for name, span in cited.items())


def _named(kind: str, thing: object) -> str:
    return f"<urn:seedset:{kind}:{xxh3_64_hexdigest(repr(thing).encode())}>"


def _own(**values: str | float | None) -> list[tuple[str, str]]:
    return [(f"seedset:{name}", _literal(value)) for name, value in values.items() if value is not None]


def _literal(value: str | float) -> str:
    """JSON's strings and whole numbers are Turtle's too. A number with an exponent is a double."""
    return f"{value:e}" if isinstance(value, float) else _as_json(value)
