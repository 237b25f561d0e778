import pytest

from seedset import SeedsetError, grow_graph

CITIES = ["Paris", "Lima", "Oslo", "Nairobi", "Madrid", "Tokyo"]
PEOPLE = ["Ada Roe", "Tom Hale", "Mia Wong", "Omar Aziz", "Eva Berg", "Li Wei"]


@pytest.fixture
def links(tmp_path):
    rows = [(city, pattern) for city in CITIES for pattern in ("flew to @ENTITY", "mayor of @ENTITY")]
    rows += [(name, pattern) for name in PEOPLE for pattern in ("@ENTITY said", '" says @ENTITY')]
    path = tmp_path / "links.tsv"
    path.write_text("".join(f"{entity}\t{pattern}\t2\r\n" for entity, pattern in rows))
    return path


def test_lists_grow_on_a_graph(links):
    found = grow_graph(links, {"city": ["paris", "Lima"], "person": PEOPLE[:2]}, top=4)
    assert {row.term for row in found[:4]} == set(CITIES[2:])
    assert {row.term for row in found[4:]} == set(PEOPLE[2:])
    assert set(found[0].patterns) == {"flew to @ENTITY", "mayor of @ENTITY"}


def test_one_list_stops_where_it_runs_out(links):
    assert {row.term for row in grow_graph(links, {"city": CITIES[:3]})} == set(CITIES[3:])


@pytest.mark.parametrize(
    ("line", "cause"),
    [("Oslo,in @ENTITY,1", "tabs"), ("Oslo\tin X\t1", "has no @ENTITY"), ("Oslo\tin @ENTITY\tnan", "count")],
)
def test_a_malformed_line_is_named(links, line, cause):
    links.write_text(f"Lima\tin @ENTITY\t1\n\n{line}\n")
    with pytest.raises(SeedsetError, match=f"line 3: .*{cause}"):
        grow_graph(links, {"city": ["Lima"]})
