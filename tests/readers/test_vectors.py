import pytest

from seedset import SeedsetError
from seedset.readers.vectors import read_vectors


@pytest.mark.parametrize(
    "text",
    [
        "Måløy 1 -0.5\nNew York 2.5e-1 0\n",
        "2 2\nMåløy 1 -0.5 \nNew York 0.25 0 \n",
        "\ufeff\r\nMåløy\t1\t-.5\r\n\r\nNew York\t0.25\t0\r\nMåløy\t9\t9",
    ],
)
def test_glove_and_word2vec_text(tmp_path, text):
    (tmp_path / "v.txt").write_bytes(text.encode())
    vectors = read_vectors(tmp_path / "v.txt")
    assert (vectors.rows, vectors.table.tolist()) == ({"Måløy": 0, "New York": 1}, [[1, -0.5], [0.25, 0]])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\n", "no vectors"),
        (b"a 1 2\nb 1\n", "line 2: not a word and 2 numbers"),
        (b"a 1 2\nb 1 2 3\n", "line 2: not a word and 2 numbers"),
        (b"a 1 nan\n", "not finite"),
        (b"1 2\nword \x00\x00\x80\x3f\x00\x00\x80\xbf\n", "as UTF-8 text"),
    ],
)
def test_faults_are_named(tmp_path, data, message):
    (tmp_path / "v.txt").write_bytes(data)
    with pytest.raises(SeedsetError, match=message):
        read_vectors(tmp_path / "v.txt")
