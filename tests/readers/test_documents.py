"""Each format, as the programs that people use write it."""

import gzip
import io
import json
import zipfile
from email.message import EmailMessage

import docx
import openpyxl
import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reportlab.pdfgen.canvas import Canvas

from seedset.readers import limits
from seedset.readers.conll import conll_texts
from seedset.readers.documents import read_part
from seedset.readers.files import Unreadable
from seedset.readers.parts import Part
from seedset.readers.pdf import rejoined

TEXT = 'Måløy, a town, said "yes"; Zoë agreed.'


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Saves a file and reads it: each document's text, or the reason in angle brackets, by id or place."""
    monkeypatch.chdir(tmp_path)

    def read(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        found = read_part(Part.of_file((tmp_path / name).relative_to(tmp_path), **options))
        return dict((x.place, f"<{x.reason}>") if isinstance(x, Unreadable) else (x.id, x.text) for x in found)

    return read


def saved(save):
    save(buffer := io.BytesIO())
    return buffer.getvalue()


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def pdf(*pages, **options):
    canvas = Canvas(buffer := io.BytesIO(), **options)
    for page in pages:
        text = canvas.beginText(72, 760)
        text.textLines(page)
        canvas.drawText(text)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def test_a_pdf_is_rejoined_into_paragraphs_and_pages(read):
    first = """Annual report
        The supplier for the whole of the year was Norvale
        Chemicals, a well-known maker of solvents and pharma-
        ceuticals, which has a plant in Oslo and is also well-
        known there.
        In the spring of that year the firm was bought by Anglo-
        Dutch investors, who moved its head office and its labora-
        1"""
    assert read("a.pdf", pdf(first, "tories to Leeds.\n2", "")) == {
        "a.pdf": "Annual report\n\nThe supplier for the whole of the year was Norvale Chemicals, a well-known maker of "
        "solvents and pharmaceuticals, which has a plant in Oslo and is also well-known there.\n\nIn the spring of "
        "that year the firm was bought by Anglo-Dutch investors, who moved its head office and its "
        "laboratories\fto Leeds.\f\f"
    }


def test_evidence_from_a_pdf_names_its_page(workspace_of, tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf("We sell oak and pine.", "", "We also sell oak and teak."))
    ws = workspace_of("We sell oak and elm.")
    ws.add(tmp_path / "a.pdf")
    pages = {row.term: row.evidence[0].page for row in ws.grow("wood", ["oak"], top=5)}
    assert (pages["pine"], pages["teak"], pages["elm"]) == (1, 3, None)
    assert ws.search("teak")[0].cells()["document"].endswith("a.pdf, p. 3")


@given(st.lists(st.text("ab A1-.\n\r\f\x02\u00ad_é")))
def test_rejoining_keeps_every_page_and_letter(pages):
    text = rejoined(pages)
    assert text.count("\f") == len(pages) and (text.endswith("\f") or not pages)
    assert [c for c in text if c.isalpha()] == [c for page in pages for c in page if c.isalpha()]


def test_a_word_file_gives_its_paragraphs_and_cells(read):
    document = docx.Document()
    document.add_heading("Suppliers")
    paragraph = document.add_paragraph("Nor")
    paragraph.add_run("vale").bold = True
    paragraph.add_run("\tships.")
    document.add_table(1, 2).rows[0].cells[1].text = TEXT
    assert read("a.docx", saved(document.save)) == {"a.docx": f"Suppliers\n\nNorvale\tships.\n\n{TEXT}"}


def test_a_word_file_reads_with_its_changes_accepted_and_its_notes(read):
    def xml(body):
        return f'<w:document xmlns:w="w"><w:p>{body}</w:p></w:document>'

    changed = "<w:r><w:t>In </w:t></w:r><w:del><w:r><w:delText>York</w:delText></w:r></w:del><w:ins><w:r><w:t>Leeds"
    parts = {
        "word/document.xml": xml(changed + "</w:t></w:r></w:ins>"),
        "word/footnotes.xml": xml("<w:r><w:t>Ib.</w:t></w:r>"),
    }
    assert read("a.docx", zipped(parts)) == {"a.docx": "In Leeds\n\nIb."}


def test_a_web_page_gives_what_a_browser_shows(read):
    page = """<html><head><meta charset="windows-1252"><title>News</title><style>p {}</style></head><body>
        <script>alert("x")</script><div hidden style="display:none">Secret</div><table><tr><td>M\xe5l\xf8y is
        a <b>to</b>wn.</td><td>AT&amp;T rose.</td></tr></table><ul><li>oak<li>pine</ul>"""
    assert read("a.HTM", page.encode("cp1252")) == {"a.HTM": "News\n\nMåløy is a town.\n\nAT&T rose.\n\noak\n\npine"}


def test_a_mails_charset_is_followed(read):
    mail = b"Subject: =?utf-8?q?Zo=C3=AB?=\r\nContent-Type: text/html; charset=windows-1252\r\n\r\n<p>M\xe5l\xf8y</p>"
    assert read("a.eml", mail) == {"a.eml": "Zoë\n\nMåløy"}
    assert read("a.eml", "Subject: Hi\nContent-Type: text/plain; charset=nonesuch\n\nMåløy") == {"a.eml": "Hi\n\nMåløy"}


def test_a_malformed_header_does_not_cost_the_mail(read):
    assert read("a.eml", 'To: "\nContent-Type: text/plain; name*\n\nOak.') == {"a.eml": "Oak."}


def test_a_forwarded_mail_is_read_as_it_was_sent(read):
    subject = " ".join(["Måløy"] * 30)
    mail = f"Subject: Fwd\nContent-Type: message/rfc822\n\nSubject: {subject}\n\nOak."
    assert read("a.eml", mail) == {"a.eml": "Fwd", "a.eml/1": f"{subject}\n\nOak."}


def test_a_mailbox_gives_messages_once_and_their_attachments(read):
    first = EmailMessage()
    first["Subject"], first["From"] = "Prices", "Ada <ada@example.org>"
    first.set_content("From now on, oak.")
    first.add_alternative("<p>From now on, oak.</p>", subtype="html")
    first.add_attachment(pdf("Pine too."), "application", "pdf", filename="list.pdf")
    box = b"From ada Mon Jan  1 10:00:00 2024\n%s\nFrom bo Tue Jan  2 10:00:00 2024\nTo: <<@\n\nThanks.\n>From Bo\n"
    assert read("in.mbox.gz", gzip.compress(box % first.as_bytes())) == {
        "in.mbox.gz:1": "Prices\n\nFrom now on, oak.",
        "in.mbox.gz:1/list.pdf": "Pine too.\f",
        "in.mbox.gz:2": "Thanks.\nFrom Bo",
    }


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return saved(book.save)


FRAME = pandas.DataFrame({"ID": [7.0], "Text": [TEXT], "when": pandas.to_datetime(["2024-01-02"])})


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", FRAME.astype({"ID": int}).to_csv()),
        ("a.csv", ("Text\r\n\r\n" + FRAME.astype({"ID": int}).to_csv(sep=";") + ";;\r\n").encode("cp1252")),
        ("a.tsv", f"id\tbody\n7\t{TEXT}\n".encode("utf-16")),
        ("a.xlsx", workbook(["Reports"], [], ["id", "text"], [7, TEXT])),
        ("a.parquet", saved(FRAME.to_parquet)),
        ("a.jsonl", json.dumps({"id": 7, "text": TEXT}).encode("utf-16")),
        ("a.json", json.dumps([{"id": 7, "content": TEXT}], indent=2)),
    ],
    ids=lambda value: value if value in ("a.csv", "a.tsv") else "",
)
def test_a_table_reads_the_same_however_it_was_saved(read, name, content):
    assert read(name, content) == {"7": TEXT}


def test_rows_of_tables(read):
    assert read("a.csv", "text\nOak, pine.\n") == {"a.csv:2": "Oak, pine."}
    assert read("a.tsv", 'n\ttext\n1\t"Oak," he said.\n2\t"Pine\n') == {
        "a.tsv:2": '"Oak," he said.',
        "a.tsv:3": '"Pine',
    }
    assert read("a.csv", "n,note\n1,Oak.") == {"a.csv": '<no "text" column>'}
    assert read("a.csv", "n,note\n1,Oak.", text_column="Note") == {"a.csv:2": "Oak."}
    assert read("a.csv", 'n,text\n1,Oak, pine\n2,\n3,Elm\n4,"Ash\n') == {
        "a.csv, line 2": "<more cells than the header has>",
        "a.csv, line 3": "<no text>",
        "a.csv:4": "Elm",
        "a.csv, line 5": "<not CSV>",
    }


@given(
    st.lists(st.text(st.characters(codec="utf-8"), min_size=1).filter(str.strip), min_size=1), st.sampled_from(",;\t")
)
def test_any_text_comes_back_from_a_csv(texts, separator):
    data = pandas.DataFrame({"id": range(len(texts)), "text": texts}).to_csv(sep=separator, quoting=1, escapechar=None)
    part = Part("a.csv", ".csv", lambda: io.BytesIO(data.encode("utf-8-sig")), None)
    assert [found.text for found in read_part(part)] == texts


def test_conll_gives_plain_sentences(read):
    tagged = (
        "-DOCSTART- -X- O O\n\nAda NNP B-PER\n's POS O\noak NN O\n. . O\n\n# SYM O\n1 CD O\n-DOCSTART- O\n\nBo B-PER\n"
    )
    assert read("a.conll", tagged) == {"a.conll:1": "Ada's oak.\n\n# 1", "a.conll:2": "Bo"}
    rows = "# sent_id = 1\n1-2\tcannot\t_\n1\tcan\t_\n2\tnot\t_\n\n# text = Go!\n1\tGo\t_\n2\t!\t_\n"
    assert read("a.conllu", rows) == {"a.conllu": "can not\n\nGo!"}


@given(st.lists(st.lists(st.text("abÅ#1", min_size=1), min_size=1), min_size=1))
def test_conll_keeps_every_token(sentences):
    text = "\n\n".join("\n".join(f"{token}\tO" for token in tokens) for tokens in sentences)
    assert conll_texts(text) == ["\n\n".join(map(" ".join, sentences))]


def test_archives_are_opened_to_any_format(read):
    inner = zipped({"b.txt.gz": gzip.compress(b"Pine."), "c.png": b"\x89PNG"})
    members = {"x/a.txt": "Oak.", "in.zip": inner, "__MACOSX/._a.txt": "junk", "bad.pdf": "%PDF", "x/": ""}
    assert read("a.zip", zipped(members)) == {
        "a.zip/bad.pdf": "<damaged or locked file>",
        "a.zip/in.zip/b.txt.gz": "Pine.",
        "a.zip/in.zip/c.png": "<unsupported file type>",
        "a.zip/x/a.txt": "Oak.",
    }


def test_a_file_with_no_suffix_is_known_by_its_start(read):
    assert list(read("nyt_eng_200801.gz", gzip.compress(b'<DOC id="N1">\nOak.\n</DOC>'))) == ["N1"]
    assert read("12.", "Message-ID: <1>\nSubject: Oak\n\nPine.") == {"12.": "Oak\n\nPine."}
    assert read("README", "Oak.") == {"README": "Oak."}


@pytest.mark.parametrize(
    "suffix", ["txt", "pdf", "docx", "html", "eml", "mbox", "csv", "xlsx", "parquet", "zip", "conll", "jsonl"]
)
def test_an_empty_file_has_no_text(read, suffix):
    assert read(f"a.{suffix}", "") == {f"a.{suffix}": "<no text>"}


def test_scans_and_locked_files_are_told_apart(read):
    assert read("scan.pdf", pdf("", "")) == {"scan.pdf": "<no text>"}
    assert read("locked.pdf", pdf("Oak.", encrypt="secret")) == {"locked.pdf": "<damaged or locked file>"}


def test_limits_are_refusals(read, monkeypatch):
    for name, value in {"DOCUMENT_CHARACTERS": 99, "LINE_BYTES": 999, "BARREN_ROWS": 9, "UNPACKED_BYTES": 9}.items():
        monkeypatch.setattr(limits, name, value)
    nested = zipped({"a.txt": "Oak."})
    for _ in range(limits.NESTING):
        nested = zipped({"a.zip": nested})
    for name, content, reason in (
        ("a.txt", "oak " * 25, "too large"),
        ("a.txt", "oak " * 250, "too large"),
        ("a.jsonl", "x" * 1000, "line too long"),
        ("a.jsonl", "\n" * 11, "too many lines without text"),
        ("a.zip", zipped({"a.html": " " * 10**6}), "too large when unpacked"),
        ("a.docx", zipped({"word/document.xml": " " * 10**6}), "too large when unpacked"),
        ("a.zip", nested, "nested too deeply"),
        ("a.html", "<b>" * 5000 + "Oak.", "nested too deeply"),
    ):
        assert list(read(name, content).values()) == [f"<{reason}>"]
