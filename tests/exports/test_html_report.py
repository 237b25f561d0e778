from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from seedset.exports.marking import parts

HOSTILE = '</style></title><script>alert("x")</script>'


def test_the_report_is_one_file_of_text_with_exact_marks(workspace_of, tmp_path):
    workspace = workspace_of(
        f"🧪 Trial of zolpatide {HOSTILE} today. Trial of aspirin. Trial of codeine.",
        "Edith Marlow was born in Leeds.",
    )
    workspace.grow(HOSTILE, ["aspirin"], top=20)
    workspace.reject(HOSTILE, "codeine")
    workspace.extract()
    workspace.export("html", tmp_path / "report.html")
    page = html.fromstring((tmp_path / "report.html").read_text("utf-8"))
    assert not page.xpath("//script | //link | //*[@src] | //*[@href and not(starts-with(@href, '#'))]")
    assert page.xpath("//h2")[0].text.strip() == HOSTILE
    rows = {row[0].text_content(): row for row in page.xpath("//tr")}
    assert "codeine" not in rows and rows["aspirin"][1].text == "accepted"
    assert rows["zolpatide"].xpath(".//mark/text()") == ["zolpatide"]
    assert f"🧪 Trial of zolpatide {HOSTILE}" in rows["zolpatide"].text_content()
    assert page.xpath("//h3[.='Edith Marlow']/following::mark/text()") == ["Leeds"]


@given(st.text(max_size=20), st.lists(st.tuples(st.integers(-5, 25), st.integers(-5, 25))))
def test_parts_keep_the_text_and_mark_just_the_spans(text, spans):
    pieces = parts(text, mark=spans)
    assert "".join(piece for piece, _ in pieces) == text
    marked = [kinds == "mark" for piece, kinds in pieces for _ in piece]
    assert marked == [any(start <= at < end for start, end in spans) for at in range(len(text))]
