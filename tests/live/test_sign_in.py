"""Signing in through an identity provider, on a site that is set up by its variables, in a browser."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import assert_accessible

pytestmark = pytest.mark.live


def test_a_provider_signs_a_newcomer_in_and_confirms_the_address(make_site, open_page, identity_provider):
    others = {
        f"SCIBOARD_{name}_{key}": "sample" for name in ("ORCID", "GITHUB") for key in ("CLIENT_ID", "SECRET")
    }
    site = make_site(**identity_provider.variables, **others)
    page = open_page(site.start("serve", "--no-worker"))
    page.goto("/accounts/email/")
    expect(page.get_by_role("button", name="Continue with")).to_have_count(3)
    assert_accessible(page)
    page.get_by_role("button", name="Continue with Sample University").click()
    expect(page.get_by_role("listitem")).to_have_text("member@example.org main confirmed")
    page.get_by_role("link", name="Linked accounts").click()
    expect(page.get_by_role("main")).to_contain_text("Sample University")
    assert_accessible(page)
