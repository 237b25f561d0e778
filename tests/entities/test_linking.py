import pytest

from seedset.entities.linking import Naming, link


@pytest.mark.parametrize(
    ("first", "short", "later", "same"),
    [(500, "Edgar", 1500, True), (500, "Edgar", 9000, False), (500, "Brandt", 9000, True), (0, "Edgar", 9000, True)],
)
def test_a_given_name_means_someone_near_or_the_topic(first, short, later, same):
    full, other = Naming(first, "Edgar Brandt", "per", (0, 0)), Naming(later, short, "per", (1, 0))
    entities = link([full, other])
    assert (entities[full] is entities[other]) == same
