import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from selenium import webdriver

from page import HADAL, Page


@pytest.fixture(scope="session")
def address():
    with subprocess.Popen(
        [HADAL, "explore", "--port=0"], stdout=subprocess.PIPE, text=True
    ) as server:
        yield re.search(r"http://\S+", server.stdout.readline()).group()
        server.send_signal(signal.SIGINT)
        assert server.wait(30) == 0


@pytest.fixture(scope="session")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in [
        "headless",
        "no-sandbox",
        "no-proxy-server",
        "disable-background-networking",
        "disable-dev-shm-usage",
    ]:
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


@pytest.fixture
def page(browser, address, tmp_path: Path):
    browser.execute_cdp_cmd(
        "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)}
    )
    yield Page(browser, address, tmp_path)
    assert browser.get_log("browser") == []
