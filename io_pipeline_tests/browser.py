"""A real Chromium, where one is installed."""

import shutil
from contextlib import contextmanager

import pytest
from selenium import webdriver

needs_browser = pytest.mark.skipif(
    not shutil.which("chromedriver"), reason="Chromium and chromedriver are not installed"
)


@contextmanager
def open_browser():
    options = webdriver.ChromeOptions()
    flags = [
        "--headless=new",
        "--no-sandbox",
        "--disable-dev-shm-usage",
        "--window-size=1400,1100",
        "--disable-background-networking",
    ]
    for flag in [*flags, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]:
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as browser:
        yield browser
