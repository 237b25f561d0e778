from itertools import product

import pytest

from seedset.readers.graphs import Graph

KINDS = {
    "city": ["Paris", "Lisbon", "Nairobi", "Osaka", "Toronto", "Madrid", "Cairo", "Oslo", "Lima", "Dublin", "Rome"],
    "person": ["Anna Berg", "Tom Hale", "Maria Costa", "John Price", "Omar Said", "Helen Ward", "Lucy Chen"],
    "company": ["Siemens", "Toyota", "Nestle", "Intel", "Airbus", "Nokia", "Unilever", "Samsung"],
}  # fmt: skip
PATTERNS = {
    "city": ["flew to @ENTITY", "the mayor of @ENTITY", "in @ENTITY last week", "@ENTITY airport"],
    "person": ["@ENTITY was born", "married @ENTITY", "said @ENTITY , a teacher", "@ENTITY smiled"],
    "company": ["shares of @ENTITY", "@ENTITY reported profits", "a supplier to @ENTITY", "the @ENTITY factory"],
}


@pytest.fixture(scope="session")
def kinds():
    return KINDS


@pytest.fixture(scope="session")
def links():
    """Three kinds of name, each with two thirds of its kind's patterns."""
    pairs = (pair for kind in KINDS for pair in product(KINDS[kind], PATTERNS[kind]))
    return [(name, pattern, 1) for number, (name, pattern) in enumerate(pairs) if number % 3]


@pytest.fixture(scope="session")
def graph(links):
    return Graph.from_links(links)
