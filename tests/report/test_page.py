"""The page in a real browser: Firefox, or else Chromium."""

import os
from shutil import which

import numpy as np
import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.files.models import plate, pressure
from unfold_precice import Interface, Mesh
from unfold_precice.quality import FALLBACKS
from unfold_precice.report import Sample, write_report

HOSTILE = "</script><img src=x onerror=\"document.title='broken'\"> $names & <b>"
COLOURS = """
const canvas = document.getElementById(arguments[0]);
const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
return new Set(new Uint32Array(pixels.buffer)).size;
"""
CHROMIUM_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)


@pytest.fixture(scope="module")
def browser():
    if which("firefox") and which("geckodriver"):
        options, start = webdriver.FirefoxOptions(), webdriver.Firefox
        options.add_argument("--headless")
        options.binary_location = which("firefox")
        service = webdriver.FirefoxService(which("geckodriver"))
    else:
        assert which("chromedriver"), "Install firefox and geckodriver, or chromium and its driver."
        options, start = webdriver.ChromeOptions(), webdriver.Chrome
        for flag in CHROMIUM_FLAGS.split() + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        options.binary_location = which("chromium") or ""
        service = webdriver.ChromeService(which("chromedriver"))
    with start(options=options, service=service) as driver:
        driver.set_window_size(1200, 1400)
        yield driver


def arc(count):
    angles = np.linspace(0, 2, count)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def changes(browser, action):
    """Waits until the action has redrawn the solid's picture."""

    def picture():
        return browser.execute_script("return document.getElementById('solid').toDataURL()")

    before = picture()
    action()
    return WebDriverWait(browser, 20, 0.05).until(lambda _: picture() != before)


@pytest.mark.parametrize(
    "meshes",
    [
        (Mesh(*plate(31, 16)), Mesh(*plate(20, 11))),
        (plate(31, 16)[0], plate(20, 11)[0]),
        (arc(90), Mesh(arc(31), [[i, i + 1] for i in range(30)])),
    ],
    ids=["cells", "points", "curves"],
)
def test_the_page_draws_turns_and_keeps_names_as_text(browser, tmp_path, meshes):
    interface = Interface(*meshes)
    sample = Sample(HOSTILE, pressure(interface.fluid.points))
    figures = write_report(tmp_path / "a.html", interface, [sample], names=(HOSTILE, "solid"))
    browser.get((tmp_path / "a.html").as_uri())
    WebDriverWait(browser, 20, 0.05).until(lambda _: browser.execute_script(COLOURS, "solid") > 2)
    assert browser.find_element(By.TAG_NAME, "body").text.startswith(figures["verdict"]["headline"])
    assert HOSTILE in browser.title and not browser.find_elements(By.TAG_NAME, "img")
    assert not browser.execute_script("return performance.getEntriesByType('resource').length")

    buttons = {b.text: b for b in browser.find_elements(By.CSS_SELECTOR, "nav button")}
    assert {
        "Gap",
        "Coverage",
        "Fall-backs",
        "Uncertain sides",
        f"{HOSTILE}: round trip",
    } < buttons.keys()
    assert changes(browser, buttons["Fall-backs"].click)
    swatches = browser.find_elements(By.CSS_SELECTOR, "#legend i")
    assert len({swatch.get_attribute("style") for swatch in swatches}) == len(FALLBACKS)
    assert changes(browser, buttons[HOSTILE].click)
    assert browser.execute_script(COLOURS, "fluid") > 50
    fluid = browser.find_element(By.ID, "fluid")
    drag = webdriver.ActionChains(browser).drag_and_drop_by_offset(fluid, 60, 30)
    assert changes(browser, drag.perform)
    assert changes(browser, browser.find_element(By.CSS_SELECTOR, "#charts button").click)
