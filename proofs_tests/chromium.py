"""A headless browser: a plugin, for the tests of the expert's page and of the manual."""

import os
import shutil

import pytest


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        (pytest.fail if "CI" in os.environ else pytest.skip)("chromium is not installed")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"]) as browser,
    ):
        yield browser
