"""Each built-in slot, asked with the default method of a model-written sentence."""

import json

import pytest

from seedset import Workspace
from seedset.facts.slots import SLOTS

#: A text, and what it states: the entity asked about, the slot and the filler.
STATED = {
    "Marta Ellwood, 47, opened the meeting.": [("Marta Ellwood", "per:age", "47")],
    "Peter Garvey, also known as Pete Sparrow, toured for years.": [
        ("Peter Garvey", "per:alternate_names", "Pete Sparrow")
    ],
    "Harold Finchley died of pneumonia on 4 March 1998.": [
        ("Harold Finchley", "per:cause_of_death", "pneumonia"),
        ("Harold Finchley", "per:date_of_death", "4 March 1998"),
    ],
    "Victor Stallard was charged with wire fraud.": [("Victor Stallard", "per:charges", "wire fraud")],
    "Clara Whitlock is the daughter of Edmund Whitlock.": [
        ("Clara Whitlock", "per:parents", "Edmund Whitlock"),
        ("Edmund Whitlock", "per:children", "Clara Whitlock"),
    ],
    "Nora Pemberton lives in Halifax, Nova Scotia, Canada.": [
        ("Nora Pemberton", "per:cities_of_residence", "Halifax"),
        ("Nora Pemberton", "per:statesorprovinces_of_residence", "Nova Scotia"),
        ("Nora Pemberton", "per:countries_of_residence", "Canada"),
        ("Nora Pemberton", "per:places_of_residence", "Halifax"),
        ("Halifax", "gpe:residents_of_city", "Nora Pemberton"),
        ("Nova Scotia", "gpe:residents_of_stateorprovince", "Nora Pemberton"),
        ("Canada", "gpe:residents_of_country", "Nora Pemberton"),
    ],
    "Daniel Kealoha was born on 9 June 1961 in Honolulu, Hawaii, United States.": [
        ("Daniel Kealoha", "per:date_of_birth", "9 June 1961"),
        ("Daniel Kealoha", "per:city_of_birth", "Honolulu"),
        ("Daniel Kealoha", "per:stateorprovince_of_birth", "Hawaii"),
        ("Daniel Kealoha", "per:country_of_birth", "United States"),
        ("Daniel Kealoha", "per:place_of_birth", "Honolulu"),
        ("Honolulu", "gpe:births_in_city", "Daniel Kealoha"),
        ("Hawaii", "gpe:births_in_stateorprovince", "Daniel Kealoha"),
        ("United States", "gpe:births_in_country", "Daniel Kealoha"),
    ],
    "Greta Lindauer died in Augsburg, Bavaria, Germany.": [
        ("Greta Lindauer", "per:city_of_death", "Augsburg"),
        ("Greta Lindauer", "per:stateorprovince_of_death", "Bavaria"),
        ("Greta Lindauer", "per:country_of_death", "Germany"),
        ("Greta Lindauer", "per:place_of_death", "Augsburg"),
        ("Augsburg", "gpe:deaths_in_city", "Greta Lindauer"),
        ("Bavaria", "gpe:deaths_in_stateorprovince", "Greta Lindauer"),
        ("Germany", "gpe:deaths_in_country", "Greta Lindauer"),
    ],
    "Simon Aldridge works for Norvale Chemicals.": [
        ("Simon Aldridge", "per:employee_or_member_of", "Norvale Chemicals"),
        ("Norvale Chemicals", "org:employees_or_members", "Simon Aldridge"),
    ],
    "Linda Marchetti served as governor of Vermont.": [("Vermont", "gpe:employees_or_members", "Linda Marchetti")],
    "Ines Carvalho is a Portuguese architect.": [
        ("Ines Carvalho", "per:origin", "Portuguese"),
        ("Ines Carvalho", "per:title", "architect"),
    ],
    "Oliver Brandt is the nephew of Ursula Keller.": [("Oliver Brandt", "per:other_family", "Ursula Keller")],
    "Thomas Okafor is a devout Methodist.": [("Thomas Okafor", "per:religion", "Methodist")],
    "Helen Marsh graduated from Dunmore University.": [
        ("Helen Marsh", "per:schools_attended", "Dunmore University"),
        ("Dunmore University", "org:students", "Helen Marsh"),
    ],
    "Felix Harrow is the younger brother of Agnes Harrow.": [("Agnes Harrow", "per:siblings", "Felix Harrow")],
    "Ruth Calloway married Ian Prescott in 1984.": [("Ian Prescott", "per:spouse", "Ruth Calloway")],
    "Tessel Systems, formerly known as Brightwire Labs, makes routers.": [
        ("Tessel Systems", "org:alternate_names", "Brightwire Labs")
    ],
    "Corvane Mining is headquartered in Brisbane, Queensland, Australia.": [
        ("Corvane Mining", "org:city_of_headquarters", "Brisbane"),
        ("Corvane Mining", "org:stateorprovince_of_headquarters", "Queensland"),
        ("Corvane Mining", "org:country_of_headquarters", "Australia"),
        ("Corvane Mining", "org:place_of_headquarters", "Brisbane"),
        ("Brisbane", "gpe:headquarters_in_city", "Corvane Mining"),
        ("Queensland", "gpe:headquarters_in_stateorprovince", "Corvane Mining"),
        ("Australia", "gpe:headquarters_in_country", "Corvane Mining"),
    ],
    "Lumley Textiles was founded in 1921 by Arthur Penhale. The company was dissolved in 1987.": [
        ("Lumley Textiles", "org:date_founded", "1921"),
        ("Lumley Textiles", "org:date_dissolved", "1987"),
        ("Lumley Textiles", "org:founded_by", "Arthur Penhale"),
        ("Arthur Penhale", "per:organizations_founded", "Lumley Textiles"),
    ],
    "The Redfern Institute was established by Halden Bank.": [
        ("Halden Bank", "org:organizations_founded", "Redfern Institute")
    ],
    "The Fjord Research Council was founded by Norway.": [
        ("Norway", "gpe:organizations_founded", "Fjord Research Council")
    ],
    "Ashby Airways is a member of the Northern Aviation Alliance.": [
        ("Ashby Airways", "org:member_of", "Northern Aviation Alliance"),
        ("Northern Aviation Alliance", "org:members", "Ashby Airways"),
    ],
    "Estonia is a member of the Amber Trade Organization.": [("Estonia", "gpe:member_of", "Amber Trade Organization")],
    "Kestrel Motors employs about 4,200 people.": [("Kestrel Motors", "org:number_of_employees_members", "4,200")],
    "Quillon Software is a subsidiary of Dorvex Holdings.": [
        ("Quillon Software", "org:parents", "Dorvex Holdings"),
        ("Dorvex Holdings", "org:subsidiaries", "Quillon Software"),
    ],
    "The Andean Water Authority is an agency of Peru.": [("Peru", "gpe:subsidiaries", "Andean Water Authority")],
    "The Lantern Foundation is a Catholic charity.": [
        ("Lantern Foundation", "org:political_religious_affiliation", "Catholic")
    ],
    "Walter Osgood owns a 12% stake in Pinecrest Energy.": [
        ("Pinecrest Energy", "org:shareholders", "Walter Osgood"),
        ("Walter Osgood", "per:holds_shares_in", "Pinecrest Energy"),
    ],
    "Marlowe Capital holds shares in Veldt Airlines.": [("Marlowe Capital", "org:holds_shares_in", "Veldt Airlines")],
    "Qatar holds a minority stake in Orrin Steel.": [("Qatar", "gpe:holds_shares_in", "Orrin Steel")],
    "Priya Raman is the chief executive of Solace Pharmaceuticals.": [
        ("Solace Pharmaceuticals", "org:top_members_employees", "Priya Raman"),
        ("Priya Raman", "per:top_member_employee_of", "Solace Pharmaceuticals"),
    ],
    "The website of Tidewell Insurance is www.tidewell.example.": [
        ("Tidewell Insurance", "org:website", "www.tidewell.example")
    ],
}
CASES = [case for cases in STATED.values() for case in cases]


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slots")
    lines = (json.dumps({"id": f"d{number}", "text": text}) for number, text in enumerate(STATED))
    (folder / "documents.jsonl").write_text("\n".join(lines))
    with Workspace(folder / "test.seedset") as workspace:
        workspace.add(folder / "documents.jsonl")
        yield workspace


def test_no_slot_is_left_out():
    assert sorted(slot for _, slot, _ in CASES) == sorted(SLOTS)


@pytest.mark.parametrize(("name", "slot", "filler"), CASES, ids=[slot for _, slot, _ in CASES])
def test_the_slot_gives_its_filler_and_no_other(workspace, name, slot, filler):
    assert [answer.object.removeprefix("The ") for answer in workspace.ask(name, slot)] == [filler]
