"""A headless browser: a plugin, for the tests of the expert's page and of the manual."""

import os
import shutil

import pytest


def program(*names):
    """The path of the first that is installed. Without any, a test skips, but fails in CI."""
    if not (found := next(filter(None, map(shutil.which, names)), None)):
        (pytest.fail if "CI" in os.environ else pytest.skip)(f"{names[0]} is not installed")
    return found


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = program("chromium")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"]) as browser,
    ):
        yield browser
