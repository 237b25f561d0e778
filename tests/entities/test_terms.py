from seedset.entities.terms import Terms


def test_the_longest_term_is_found_in_any_case_number_and_hyphenation():
    text = "Heat-pumps, no NO, a heat\r\npump fan; C++ and IL 6. Heat, pump."
    found = Terms(["heat pump", "heat pump fan", "NO", "C++", "IL-6"]).find(text)
    assert [text[start:end] for start, end in found] == ["Heat-pumps", "NO", "heat\r\npump fan", "C++", "IL 6"]
