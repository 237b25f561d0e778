import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seedset.text.dates import compatible, normalize_date, precedes, spot_dates


@pytest.mark.parametrize(
    ("spelling", "normal"),
    [
        ("10 December 1815", "1815-12-10"),
        ("December 10 , 1815", "1815-12-10"),
        ("Sept. 3rd, 1999", "1999-09-03"),
        ("third of May, 1999", "1999-05-03"),
        ("3 MAY\r\n1999", "1999-05-03"),
        ("13 March [O.S. 1 March] 1880", "1880-03-13"),
        ("May 1999", "1999-05-XX"),
        ("May 3", "XXXX-05-03"),
        ("3 May '90", "XX90-05-03"),
        ("3-May-90", "XX90-05-03"),
        ("1999", "1999-XX-XX"),
        ("1960s", "196X-XX-XX"),
        ("19th century", "18XX-XX-XX"),
        ("15 March 44 BC", "-0044-03-15"),
        ("AD 79", "0079-XX-XX"),
        ("2 April 742", "0742-04-02"),
        ("25/12/1990", "1990-12-25"),
        ("12/25/1990", "1990-12-25"),
        ("25.12.1990", "1990-12-25"),
        ("04/04/1990", "1990-04-04"),
        ("03/04/1990", "1990-XX-XX"),
        ("Tuesday", "XXXX-XX-XX"),
    ],
)
def test_a_date_is_found_whole_and_nothing_is_guessed(spelling, normal):
    assert list(spot_dates(f"It fell on {spelling}, they say.")) == [(11, 11 + len(spelling), normal)]
    assert normalize_date(spelling) == normal


@pytest.mark.parametrize(
    "text",
    ["It cost $1999.", "It has 1500 employees.", "All 5 may leave.", "Use 3.11.20.", "May Roe left.", "Pi is 3.1415."],
)
def test_other_numbers_are_no_dates(text):
    assert list(spot_dates(text)) == []


def test_a_life_span_is_two_dates():
    assert [normal for *_, normal in spot_dates("Ada (1815–1852), Bo (3 May 1901 – 4 June 1980)")] == [
        "1815-XX-XX",
        "1852-XX-XX",
        "1901-05-03",
        "1980-06-04",
    ]


def test_a_day_that_the_calendar_lacks_is_not_given():
    assert normalize_date("30 February 1990") == "1990-02-XX"


@settings(derandomize=True, deadline=None)
@given(
    st.dates(datetime.date(1000, 1, 1), datetime.date(2099, 1, 1)),
    st.sampled_from(["%d %B %Y", "%B %d, %Y", "%b %d %Y", "%Y-%m-%d", "%Y/%m/%d", "%A, %d %b %Y", "%Y-%m-%dT10:00:00"]),
)
def test_every_day_survives_every_spelling(day, spelling):
    assert normalize_date(day.strftime(spelling)) == day.isoformat()


def test_unknown_digits_are_respected_in_comparisons():
    assert compatible("1815-XX-XX", "1815-12-10")
    assert not compatible("1816-XX-XX", "1815-12-10")
    assert precedes("1815-12-10", "1816-XX-XX")
    assert precedes("-0100-07-12", "-0044-03-15")
    assert not precedes("1815-XX-XX", "1815-12-10")
    assert not precedes("XXXX-01-01", "1815-12-10")
