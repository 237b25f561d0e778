import openpyxl
import pytest

from seedset import SeedsetError
from seedset.readers.seeds import Seeds, gather_seeds


@pytest.mark.parametrize(
    "content",
    [
        'list,term\ntown,Måløy\ntown,"Leeds, UK"\n'.encode(),
        "Term;List;Note\r\nMåløy;town;\r\n;;\r\nLeeds, UK ;Town;big\r\n".encode("utf-8-sig"),
        "sep=;\rLists;Terms\rTOWN.;Måløy\rtown;Leeds, UK".encode("cp1252"),
        "My seeds\n\nLIST\tTERM\ntown\tLeeds, UK\ntown\tMåløy\ntown\tMåløy".encode("utf-16"),
    ],
)
def test_a_seed_file_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "seeds.csv").write_bytes(content)
    assert gather_seeds(tmp_path / "seeds.csv") == [Seeds("town", ("Leeds, UK", "Måløy"), ())]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("name,word\na,b", "no header with list and term"),
        ("list,term\ntown,Leeds, UK", "line 2: more cells"),
        ("list,term\n\n,Oslo", "line 3: no list"),
        ('list,term\ntown,"Oslo\ntown,Leeds\n', "line 2: not CSV"),
    ],
)
def test_an_ambiguous_one_names_the_cause(tmp_path, content, cause):
    (tmp_path / "seeds.csv").write_text(content)
    with pytest.raises(SeedsetError, match=cause):
        gather_seeds(tmp_path / "seeds.csv")


def test_a_workbook_is_a_seed_file(tmp_path):
    book = openpyxl.Workbook()
    for row in (["My seeds"], [], ["Term", "List"], [747, "plane"], [" Concorde", "Plane"]):
        book.active.append(row)
    book.save(tmp_path / "seeds.xlsx")
    assert gather_seeds(tmp_path / "seeds.xlsx") == [Seeds("plane", ("747", "Concorde"), ())]
