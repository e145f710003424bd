"""Pages in real Chromium, found on PATH."""

import os
import shutil
from contextlib import contextmanager

import pytest

_QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    path = next(filter(None, found), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_QUIET)


@contextmanager
def visit(browser, url, **options):
    """The page at `url`. A console error, or a request to anywhere else, fails the test."""
    page = browser.new_page(**options)
    problems = []
    own = (url.split("#")[0].split("?")[0], "data:")
    page.on("console", lambda line: line.type == "error" and problems.append(line.text))
    page.on("pageerror", problems.append)
    page.on("request", lambda sent: sent.url.startswith(own) or problems.append(sent.url))
    page.goto(url)
    try:
        yield page
    finally:
        page.close()
    assert problems == []
