"""Each format is read back by the library that its users would read it with."""

import json
import sys
import zipfile
from itertools import pairwise

import networkx
import pandas
import pytest
import rdflib
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from seedset import SeedsetError, Workspace
from seedset.exports import docbin, labels, tables
from seedset.exports.contents import TermRow
from seedset.exports.tagging import Tagger, split_tokens
from seedset.readers.tagged import read_tagged

TRIAL = "\U0001f9ea Trial of zolpatide."
ODD = "=SUM(A1) \"buys\" <oak> & \\ pine \x00\x1b\ufffe, said 'Bo'\r\nand left."
TEXTS = {
    "trials/trial.txt": TRIAL,
    "trials/tools.txt": "The Snap-Fit Mk.2 and Miller's Blend use C++, not C. IL-6 rose.",
    "trade/odd.txt": ODD,
    "trade/supply.txt": "  Supplier: Norvale\r\nChemicals sent it.\n\nWe sell oak, elm and amber.  WHO asked who. ",
    "trade/ada.txt": "Ada Roe was born in Leeds. She married Bo Lund.",
}
SEEDS = {
    "drug": ["zolpatide"],
    "lab tool": ["Snap-Fit Mk.2", "Miller's Blend", "C++", "C", "IL-6"],
    "firm": ["Norvale Chemicals", "WHO"],
    "wood": ["pine", "amber"],
    "colour": ["amber"],
}


@pytest.fixture(scope="module")
def ws(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports")
    for name, text in TEXTS.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(text.encode("utf-8-sig"))
    with pytest.MonkeyPatch.context() as patch, Workspace(folder / "test.seedset") as ws:
        patch.chdir(folder)
        ws.add(".")
        for name, seeds in SEEDS.items():
            ws.grow(name, seeds, negatives=["Leeds"], top=2)
            if name != "wood":
                ws.reject(name, *(row.term for row in ws.members(name)))
        ws.extract()
        ws.accept("place_of_birth", "Leeds", of="Ada Roe")
        ws.reject("per:parents", "Bo Lund", of="Ada Roe")
        ws.accept("per:title", "Supplier", of="Norvale Chemicals")
        yield ws


@pytest.fixture
def export(ws, tmp_path):
    return lambda format, name="out", **filters: ws.export(format, tmp_path / name, **filters).path


@pytest.fixture
def rows(export):
    return lambda **filters: [json.loads(line) for line in export("jsonl", **filters).read_bytes().splitlines()]


def test_json_lines_have_exact_evidence(rows):
    found = rows()
    for span in (span for row in found for span in row["evidence"] + row.get("mentions", [])):
        assert TEXTS[span["doc"]][span["start"] : span["end"]] == span["text"]
    terms = {(row["list"], row["term"]): row for row in found if row["kind"] == "term"}
    assert [(span["start"], span["end"]) for span in terms["drug", "zolpatide"]["mentions"]] == [(11, 20)]
    assert terms["wood", "amber"]["also_in"] == ["colour"]
    assert all(row["evidence"] for row in found)


def test_filters(rows):
    def names(**filters):
        return {row.get("term") or row["object"] for row in rows(**filters)}

    assert names(lists="firm") == {"Norvale Chemicals", "WHO"}
    assert names(relations="spouse", lists=["drug"]) >= {"zolpatide"} and names(relations="spouse") <= {
        "Bo Lund",
        "Ada Roe",
    }
    assert names(relations="place_of_birth", status="accepted") == {"Leeds"}
    assert names(relations="per:title", status="accepted", folder="trade") == {"Supplier"}
    assert names(status="rejected") >= {"Leeds", "Bo Lund"}
    assert names(lists="wood", confidence=1) == {"pine", "amber"} == names(lists="wood") - names(status="unreviewed")
    assert names(folder="trials") == {"zolpatide", *SEEDS["lab tool"]}
    assert "Leeds" in names(folder="trade")


@pytest.mark.parametrize(
    ("format", "filters", "message"),
    [
        ("cvs", {}, "Did you mean 'csv'"),
        ("csv", {"lists": "drugs"}, "Did you mean 'drug'"),
        ("csv", {"relations": "spuose"}, "spouse"),
        ("csv", {"status": "acepted"}, "Did you mean 'accepted'"),
        ("csv", {"confidence": 80}, "between 0 and 1"),
        ("csv", {"folder": "tri"}, "No document was added from"),
        ("conll", {"relations": "spouse"}, "no relations"),
    ],
)
def test_a_bad_request_is_explained_and_writes_nothing(export, tmp_path, format, filters, message):
    with pytest.raises(SeedsetError, match=message):
        export(format, **filters)
    assert not list(tmp_path.iterdir())


def test_a_failed_export_leaves_the_old_file(ws, export, tmp_path, monkeypatch):
    before = export("csv").read_bytes()

    def fill_the_disk(value):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(tables, "_cell", fill_the_disk)
    with pytest.raises(SeedsetError, match="No space left"):
        export("csv")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]
    for precious in (ws.path, "trials/trial.txt"):
        with pytest.raises(SeedsetError, match="left as it is"):
            ws.export("jsonl", precious)


def test_csv_is_safe_in_a_spreadsheet(export, rows):
    frame = pandas.read_csv(export("csv", "out.csv")).set_index("term")
    assert len(frame) == len(rows())
    assert frame.evidence["pine"] == "'" + ODD.replace("\0", "\ufffd")
    assert (frame.term_start["zolpatide"], frame.term_end["zolpatide"]) == (11, 20)


def test_parquet_equals_json_lines(export, rows):
    frame = pandas.read_parquet(export("parquet", "out.parquet"))
    assert [list(spans) for spans in frame.evidence] == [row["evidence"] for row in rows()]


def test_graphml_and_neo4j_hold_the_same_graph(export, rows):
    graph = networkx.read_graphml(export("graphml", "out.graphml"), force_multigraph=True)
    edges = {(graph.nodes[a]["label"], e["label"], graph.nodes[b]["label"]): e for a, b, e in graph.edges(data=True)}
    assert len(edges) == len(rows())
    assert json.loads(edges["pine", "in_list", "wood"]["evidence"])[0]["text"] == ODD
    assert edges["Ada Roe", "place_of_birth", "Leeds"]["doc"] == "trade/ada.txt"
    export("neo4j", "neo")
    folder = export("neo4j", "neo")
    nodes, links = (pandas.read_csv(folder / name) for name in ("nodes.csv", "relationships.csv"))
    assert sorted(nodes["id:ID"]) == sorted(graph.nodes)
    assert sorted(zip(links[":START_ID"], links[":END_ID"], links.evidence, strict=True)) == sorted(
        graph.edges(data="evidence")
    )
    with zipfile.ZipFile(export("neo4j", "neo.zip")) as archive:
        assert sorted(archive.namelist()) == ["nodes.csv", "relationships.csv"]


def test_turtle_has_triples_with_provenance(export):
    graph = rdflib.Graph().parse(export("turtle", "out.ttl", status=["accepted", "rejected"]))
    cited = """SELECT ?name ?text { ?s ?p ?o ; rdfs:label ?name .
        [] rdf:subject ?s ; rdf:predicate ?p ; rdf:object ?o ; prov:wasDerivedFrom [ seedset:text ?text ] }"""
    found = {(str(name), str(text)) for name, text in graph.query(cited)}
    assert found >= {("pine", ODD), ("Ada Roe", "Ada Roe was born in Leeds.")}
    assert not graph.query("ASK { ?s relation:parents ?o }")


def test_lists_tag_new_text(ws):
    def tags(text):
        return [(tag.text, tag.list) for tag in ws.tag(text)]

    assert [(tag.start, tag.end) for tag in ws.tag(TRIAL)] == [(11, 20)]
    assert [text for text, _ in tags(TEXTS["trials/tools.txt"])] == SEEDS["lab tool"]
    assert tags("WHO asked who sold Pines, amber or pinewood in Leeds.") == [
        ("WHO", "firm"),
        ("Pines", "wood"),
        ("amber", "colour"),
    ]
    assert [tag.list for tag in ws.tag("amber", "wood")] == ["wood"]


def test_a_spelling_goes_to_the_list_that_writes_it_so():
    tagger = Tagger([TermRow("fruit", "apple", 1, "accepted"), TermRow("firm", "Apple", 0.5, "unreviewed")])
    assert [tag.list for tag in tagger("Apple sells no apple.")] == ["firm", "fruit"]


@given(st.text(st.sampled_from([*"aB1.-+#'’s &\r\n\u0130\U0001f9ea"])), st.data())
def test_tags_are_exact_and_never_overlap(text, data):
    tokens = split_tokens(text)
    assert "".join(tokens) == text
    terms = data.draw(st.lists(st.sampled_from(tokens or [""])))
    tags = Tagger(TermRow("x", term, 1, "accepted") for term in terms)(text)
    assert all(text[tag.start : tag.end] == tag.text for tag in tags)
    assert all(one.end <= other.start for one, other in pairwise(tags))


def test_spacy_matches_what_we_do(ws, export):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").from_disk(export("spacy", "patterns.jsonl"))
    for text in (*TEXTS.values(), "Miller’s blend, OAK and who? Who."):
        ours = [(tag.start, tag.text, tag.list, tag.term) for tag in ws.tag(text)]
        # spaCy never parts a single capital from the full stop after it.
        assert [(e.start_char, e.text.removesuffix("."), e.label_, e.ent_id_) for e in nlp(text).ents] == ours


def test_the_labelled_corpus_has_our_tags(ws, export):
    docs = list(DocBin().from_disk(export("docbin", "out.spacy")).get_docs(spacy.blank("en").vocab))
    assert {doc.user_data["id"]: doc.text for doc in docs} == TEXTS
    tags = [tag for doc in docs for tag in ws.tag(doc.text)]
    assert [(e.start_char, e.end_char, e.label_) for doc in docs for e in doc.ents] == [
        (t.start, t.end, t.list) for t in tags
    ]
    sentences = read_tagged(export("conll", "out.conll", folder="trials"))
    assert [(" ".join(s.tokens[start:end]), kind) for s in sentences for start, end, kind in s.mentions] == [
        *((term, "lab_tool") for term in ("Snap - Fit Mk.2", "Miller 's Blend", "C++", "C", "IL-6")),
        ("zolpatide", "drug"),
    ]


@pytest.mark.parametrize("format", ["conll", "docbin"])
def test_labels_are_the_same_from_many_shards(export, monkeypatch, format):
    whole = export(format).read_bytes()
    monkeypatch.setattr(labels, "_SHARD", 60)
    assert export(format).read_bytes() == whole


def test_a_docbin_has_what_spacy_would_write(workspace_of, tmp_path, monkeypatch):
    ws = workspace_of("An ORG and a PERSON met. Both are labels.")  # spaCy has numbers for these, in place of hashes.
    ws.grow("ORG", ["PERSON"], top=1)
    (doc,) = DocBin().from_disk(ws.export("docbin", tmp_path / "out", status="accepted").path).get_docs(Vocab())
    assert [sentence.text for sentence in doc.sents] == ["An ORG and a PERSON met.", "Both are labels."]
    assert [(entity.text, entity.label_) for entity in doc.ents] == [("PERSON", "ORG")]
    monkeypatch.setattr(docbin, "_MOST_TOKENS", 5)
    with pytest.raises(SeedsetError, match="at most 5 tokens"):
        ws.export("docbin", tmp_path / "out")


def test_docbin_names_its_extra(export, monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy.attrs", None)
    with pytest.raises(SeedsetError, match=r"seedset\[spacy\]"):
        export("docbin")


def test_the_command_writes_the_same_bytes_whatever_the_hash_seed(ws, seedset_command, export, tmp_path):
    for format in ("turtle", "spacy"):
        seedset_command("export", format, "--out", "theirs", "--list", "wood", "-w", ws.path, PYTHONHASHSEED="7")
        assert (tmp_path / "theirs").read_bytes() == export(format, lists="wood").read_bytes()
