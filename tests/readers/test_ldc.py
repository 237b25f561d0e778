from hypothesis import given, settings
from hypothesis import strategies as st

from seedset.readers.ldc import is_ldc, split_documents
from seedset.text.sentences import split_sentences

NEWS = (
    '<DOC id="NW_1" type="story">\r\n<DATE_TIME>2015-03-04T08:00:00</DATE_TIME>\r\n'
    "<HEADLINE>Ferry line sold</HEADLINE><TEXT><P>Måløy Ferries bought Brandt &amp; Sons.</P></TEXT>\r\n</DOC>"
)
FORUM = (
    '<doc id="DF_2">\n<post author="Skipper Lund" id="p1">\n<quote orig_author="Tove">Who runs it?</quote>\n'
    'Ask <a href="http://example.org/Boats">Ines Varga</a> of P&amp;Q, or &quot;Ren&#233;&quot;. <img src="A.png"/>\n'
    "</post>\n</doc>"
)


def sentences(text):
    return [" ".join(text[start:end].split()) for start, end in split_sentences(text)]


def test_offsets_count_the_raw_source_from_each_doc_tag():
    documents = dict(split_documents(f'<?xml version="1.0"?>\n<DOCS>\n{NEWS}\n{FORUM}\n</DOCS>'))
    assert {name: len(text) for name, text in documents.items()} == {"NW_1": len(NEWS), "DF_2": len(FORUM)}
    for name, source, words in [("NW_1", NEWS, "Måløy"), ("NW_1", NEWS, "Sons"), ("DF_2", FORUM, "Ines Varga")]:
        assert documents[name].index(words) == source.index(words)


def test_markup_leaves_no_words_and_blocks_end_sentences():
    assert sentences(dict(split_documents(NEWS))["NW_1"]) == ["Ferry line sold", "Måløy Ferries bought Brandt & Sons."]
    assert sentences(dict(split_documents(FORUM))["DF_2"])[0] == "Who runs it?"


def test_escapes_are_decoded_and_their_words_start_where_they_did():
    text = dict(split_documents(FORUM))["DF_2"]
    assert text.index("P&Q") == FORUM.index("P&amp;Q")
    assert text.index("René") == FORUM.index("Ren&#233;")
    assert not {"amp", "quot", "Skipper", "Boats", "Tove"} & set(text.replace(";", " ").replace("&", " ").split())


def test_an_older_id_element_and_an_unclosed_document():
    documents = list(split_documents("<DOC>\n<DOCID> OLD_7 </DOCID>\nRain fell.\n" + NEWS))
    assert [name for name, _ in documents] == ["OLD_7", "NW_1"]
    assert documents[0][1].split() == ["Rain", "fell."]


def test_only_files_that_open_with_a_document_are_ldc():
    assert is_ldc(NEWS)
    assert is_ldc(f'<?xml version="1.0"?>\n{FORUM}')
    assert not is_ldc(f"The format looks like this: {NEWS}")
    assert not is_ldc("<doc><assembly>Library</assembly></doc>")


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from(["<", ">", "<P>", "</a>", "&", "&amp;", "&#0;", "&nGt;", "&x;", "lt;", "é", " ", "\n"]))
)
def test_any_body_keeps_its_length(parts):
    source = f'<doc id="a">{"".join(parts)}</doc>'
    assert [len(text) for _, text in split_documents(source)] == [len(source)]
