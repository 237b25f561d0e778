"""The knowledge graph, for Neo4j, as GraphML and as RDF. Each edge carries its confidence, status and evidence."""

import csv
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from xxhash import xxh3_64_hexdigest

from seedset.exports.contents import REJECTED, Contents
from seedset.results import Evidence

ENTITY, VALUE, LIST = "Entity", "Value", "List"
_ENTITY_TYPES = ("per", "org", "gpe", "misc", "any")
_NOT_IN_XML = re.compile(r"[\x00-\x1f\ufffe\uffff]")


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
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


def write_graphml(contents: Contents, out: Path) -> None:
    import networkx

    nodes, edges = _graph(contents)
    graph = networkx.MultiDiGraph()
    for node, type_ in nodes.items():
        graph.add_node(node.id, label=_escaped(node.name), kind=node.kind, type=type_)
    for number, edge in enumerate(edges):
        graph.add_edge(edge.start.id, edge.end.id, f"e{number}", label=edge.relation, **edge.properties())
    networkx.write_graphml_xml(graph, out)


def write_turtle(contents: Contents, out: Path) -> None:
    """Each edge is a triple, unless it was rejected, and an `rdf:Statement` that holds its provenance."""
    from rdflib import PROV, RDF, RDFS, Graph, Literal, Namespace, URIRef

    ours, graph = Namespace("urn:seedset:"), Graph()
    relations = Namespace(ours["relation:"])
    graph.bind("seedset", ours)
    graph.bind("relation", relations)
    nodes, edges = _graph(contents)
    terms: dict[Node, Literal | URIRef] = {n: Literal(n.name) if n.kind == VALUE else ours[n.id] for n in nodes}

    def describe(subject: Literal | URIRef, properties: dict[URIRef, Any]) -> None:
        for name, value in properties.items():
            if value is not None:
                graph.add((subject, name, value if isinstance(value, URIRef) else Literal(value)))

    def named(kind: str, *parts: object) -> URIRef:
        return ours[f"{kind}:{xxh3_64_hexdigest(repr(parts).encode())}"]

    for node, type_ in nodes.items():
        if node.kind != VALUE:
            describe(terms[node], {RDF.type: ours[node.kind], RDFS.label: node.name, ours["type"]: type_ or None})
    for edge in edges:
        start, relation, end = terms[edge.start], relations[quote(edge.relation)], terms[edge.end]
        if edge.status != REJECTED:
            graph.add((start, relation, end))
        statement = named("statement", edge)
        describe(statement, {RDF.type: RDF.Statement, RDF.subject: start, RDF.predicate: relation, RDF.object: end})
        describe(statement, {ours["confidence"]: float(edge.confidence), ours["status"]: edge.status})
        for span in edge.evidence:
            describe(statement, {PROV.wasDerivedFrom: (cited := named("evidence", span))})
            describe(cited, {ours[field]: value for field, value in asdict(span).items()})
    out.write_bytes(graph.serialize(format="turtle", encoding="utf-8"))
