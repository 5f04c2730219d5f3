import pytest

from sciboard.studies.agreement import agreement


def test_alpha_is_that_of_krippendorffs_worked_example():
    # Krippendorff (2011), Computing Krippendorff's Alpha-Reliability: four observers, with missing data.
    observers = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    units = [[value for value in unit if value != "."] for unit in zip(*observers, strict=True)]

    found = agreement(units)

    assert found.alpha == pytest.approx(0.743, abs=5e-4)
    # Eight units are unanimous, two have one dissenter among four, and in one all differ.
    assert (found.items, found.raw) == (11, pytest.approx(9 / 11))


def test_alpha_needs_shared_items_and_some_variety():
    assert agreement([["a"], ["b"]]) is None
    assert agreement([["a", "a"], ["a", "a"]]).alpha is None
