# SPDX-License-Identifier: GPL-2.0-only
"""The pages in headless Chromium."""

import json
import shutil
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import pytest
from selenium import webdriver

from ns3dml import write_report
from report_comparison import write_comparison
from report_support import AWKWARD_NAMES, chart, job, legend_labels, page_of, row_labels, simulate


@pytest.fixture(scope="module")
def browser():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    assert chromium and driver, "install the packages chromium and chromium-driver"
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    # Chromium's sandbox cannot start as root, which containers often are.
    for flag in ["headless", "no-sandbox", "disable-dev-shm-usage", "window-size=1200,900"]:
        options.add_argument(f"--{flag}")
    options.add_argument("--disable-background-networking")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        yield chrome


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return simulate(
        tmp_path_factory.mktemp("run"),
        jobs=[job(name, 2, workers=2) for name in AWKWARD_NAMES],
        flows=[{"src": 0, "dst": 1, "size": "100kB"}],
        network={},
    )


def open_and_check(browser, page):
    """Returns the ids of the page's figures."""
    browser.get("about:blank")
    browser.get_log("performance")
    browser.get(page.as_uri())
    assert browser.get_log("browser") == []
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    urls = {
        e["params"]["request"]["url"] for e in events if e["method"] == "Network.requestWillBeSent"
    }
    assert {url for url in urls if not url.startswith("data:")} == {page.as_uri()}
    assert browser.find_elements("css selector", "script, b, i") == []
    assert browser.execute_script("return document.body.scrollWidth <= innerWidth")
    assert browser.execute_script(
        """return Promise.all([...document.images].map(image => image.decode().then(
               () => image.checkVisibility() && image.width > 400 && image.height > 100)))"""
    ) == [True] * len(list(page.parent.glob("*.png")))

    files = set()
    for link in browser.execute_script("return [...document.links].map(link => link.href)"):
        url = urlparse(link)
        files.add(Path(url2pathname(url.path)))
        assert url.scheme == "file"
        assert not url.fragment or browser.find_elements("id", url.fragment)
    assert files == set(page.parent.glob("[!.]*"))
    return set(
        browser.execute_script("return [...document.querySelectorAll('figure')].map(f=>f.id)")
    )


def check_names_stay_text(browser, table):
    """What is seen is the name. What is copied begins with nothing that starts a formula."""
    seen, copied = browser.execute_script(
        """const body = arguments[0].tBodies[0];
           getSelection().selectAllChildren(body);
           return [[...body.rows].map(row => row.cells[0].lastChild.data), `${getSelection()}`]""",
        table,
    )
    assert seen == AWKWARD_NAMES
    rows = [line.split("\t") for line in copied.splitlines()]
    assert rows[1][0] == "'=1+1"
    assert not [cell for row in rows for cell in row if cell.lstrip('" ').startswith(tuple("=+-@"))]


def test_the_page_of_a_run(browser, dml, run):
    page = run / "report" / "index.html"
    done = dml("report", run)
    assert (done.stdout, done.stderr) == (f"Report: {page}\n", "")
    assert open_and_check(browser, page) == {
        *["timeline", "job-counts", "job-completion", "flow-completion", "flow-slowdown"],
        *["iteration-times", "iteration-parts", "placement", "host-occupancy"],
        *["traffic-matrix", "topology", "link-load", "congestion"],
    }
    check_names_stay_text(browser, browser.find_elements("tag name", "table")[-1])
    assert "\n'=1+1,finished," in (run / "jobs.csv").read_text("utf-8")


def test_the_page_of_a_comparison(browser, run, tmp_path):
    times = [[10 - index, 12 - index, None] for index in range(len(AWKWARD_NAMES))]
    comparison = write_comparison(tmp_path, {"$key^{$": AWKWARD_NAMES}, times, [run] * len(times))
    figures = open_and_check(browser, write_report(comparison.directory))
    assert figures == {"mean-jct", "paired-differences", "job-completion"}
    check_names_stay_text(browser, browser.find_element("tag name", "table"))
    assert "10 failed" in browser.find_element("css selector", "[role=alert]").text


def test_names_stay_text_in_figures(run):
    page = page_of(run)
    rows = row_labels(chart(page, "timeline").figure.axes[0])
    assert rows == legend_labels(chart(page, "iteration-times").figure)
    assert rows[:6] == AWKWARD_NAMES[:6]
    assert rows[6] in ["训练", "\\u8bad\\u7ec3"]
    assert len(set(rows)) == len(AWKWARD_NAMES)
    assert max(map(len, rows)) < 35
