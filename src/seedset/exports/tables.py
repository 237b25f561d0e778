"""Terms and facts as rows: CSV, JSON Lines and Parquet."""

import csv
import json
from collections.abc import Iterator
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any

from seedset.exports.contents import Contents

_TERM_COLUMNS = ["list", "term", "aliases", "also_in"]
_FACT_COLUMNS = ["subject", "relation", "object", "normalized", "sources", "rival"]
_ROW_GROUP = 10_000
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def _records(contents: Contents) -> Iterator[dict[str, Any]]:
    yield from ({"kind": "term"} | asdict(row) for row in contents.terms)
    yield from ({"kind": "fact"} | asdict(row) for row in contents.facts)


def write_jsonl(contents: Contents, out: Path) -> None:
    with out.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in _records(contents))


def write_parquet(contents: Contents, out: Path) -> None:
    import pyarrow as pa
    from pyarrow import parquet

    text, number = pa.string(), pa.int64()
    spans = pa.list_(pa.struct({"doc": text, "start": number, "end": number, "text": text, "page": number}))
    columns = dict.fromkeys(["kind", *_TERM_COLUMNS, *_FACT_COLUMNS, "subject_type", "type", "status"], text)
    columns |= {"aliases": pa.list_(text), "also_in": pa.list_(text), "sources": number, "rival": pa.bool_()}
    columns |= {"confidence": pa.float64(), "evidence": spans, "mentions": spans}
    records = _records(contents)
    with parquet.ParquetWriter(out, schema := pa.schema(columns)) as writer:
        while group := list(islice(records, _ROW_GROUP)):
            writer.write_table(pa.Table.from_pylist(group, schema))


def write_csv(contents: Contents, out: Path) -> None:
    """One row for each, with its best evidence. The byte order mark tells Excel that this is UTF-8."""
    columns = ["kind", *_TERM_COLUMNS, *_FACT_COLUMNS, "confidence", "status"]
    columns += ["doc", "page", "start", "end", "evidence", "term_start", "term_end"]
    with out.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(columns)
        for record in _records(contents):
            sentence, mention = ((record.get(spans) or [{}])[0] for spans in ("evidence", "mentions"))
            record |= sentence | {"evidence": sentence.get("text")}
            record |= {"term_start": mention.get("start"), "term_end": mention.get("end")}
            writer.writerow(_cell(record.get(column)) for column in columns)


def _cell(value: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running text as a formula. Readers of CSV cut a cell at NUL."""
    if isinstance(value, tuple):
        value = " | ".join(value)
    if not isinstance(value, str):
        return value
    return "'" * value.lstrip().startswith(_FORMULA_STARTS) + value.replace("\0", "\ufffd")
