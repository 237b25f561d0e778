import pytest

from seedset.errors import SeedsetError
from seedset.facts.knowledge.gazetteer import country_name, load_gazetteer


@pytest.mark.parametrize(
    ("name", "context", "levels"),
    [
        ("Hawaii", {}, "province"),
        ("Bavaria", {}, "province"),
        ("Guangdong", {}, "province"),
        ("Tver Oblast", {}, "province"),
        ("Victoria", {}, "province"),
        ("the U.S.", {}, "country"),
        ("Soviet Union", {}, "country"),
        ("England", {"outer": "UK"}, "country"),
        ("Leeds", {}, "city"),
        ("Berlin", {}, "city"),
        ("SAO PAULO", {}, "city"),
        ("Little Snoring", {}, "city"),
        ("Singapore", {}, "city country"),
        ("Europe", {}, ""),
        ("Cook County", {}, ""),
        ("Georgia", {}, "country"),
        ("Georgia", {"inner": "Atlanta"}, "province"),
        ("Georgia", {"inner": "Tbilisi"}, "country"),
        ("Lebanon", {"outer": "Ohio"}, "city"),
        ("New York", {"inner": "Albany"}, "province"),
        ("Washington, D.C.", {}, "city"),
    ],
)
def test_levels(name, context, levels):
    assert load_gazetteer().levels(name, **context) == set(levels.split())


def test_a_country_has_one_name():
    assert {country_name(name) for name in ("U.S.", "USA", "American", "the United States")} == {"United States"}
    assert country_name("Hawaii") is None


@pytest.mark.parametrize("mark", [",", ";", "\t"])
def test_a_geolite_file_comes_before_the_open_lists(tmp_path, mark):
    path = tmp_path / "locations.csv"
    rows = ["Places", "", "geoname_id,country_name,subdivision_1_name,city_name", '1,Norland,"Upper Vale",Ohio', ""]
    path.write_text("\r\n".join(rows).replace(",", mark), encoding="utf-8-sig")
    gazetteer = load_gazetteer(path)
    found = [gazetteer.levels(name) for name in ("Norland", "Upper Vale", "Ohio", "France")]
    assert found == [{"country"}, {"province"}, {"city"}, {"country"}]


def test_another_file_is_refused(tmp_path):
    path = tmp_path / "blocks.csv"
    path.write_text("network,geoname_id\n")
    with pytest.raises(SeedsetError, match="no country_name column"):
        load_gazetteer(path)
