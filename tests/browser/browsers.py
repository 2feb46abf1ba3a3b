"""Headless browsers for tests. BROWSER is chromium (the default) or firefox; SCREENSHOTS is a folder to keep pictures in."""

import json
import os
import shutil
import tempfile
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.chrome.service import Service as ChromeService
from selenium.webdriver.common.by import By
from selenium.webdriver.firefox.service import Service as FirefoxService
from selenium.webdriver.support.ui import WebDriverWait

ROOT = Path(__file__).resolve().parents[2]
NAME = os.environ.get("BROWSER") if os.environ.get("BROWSER") == "firefox" else "chromium"


def program(*names):
    """Looks on PATH, and then where tools/setup puts geckodriver."""
    path = os.pathsep.join([os.environ["PATH"], str(ROOT / "build/geckodriver/bin")])
    for name in names:
        if found := shutil.which(name, path=path):
            return found
    raise FileNotFoundError(f"{names[0]} is not installed; run tools/setup test browsers")


def start_chromium(folder):
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium", "chromium-browser")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync"
    for flag in flags.split() + [f"user-data-dir={folder}/profile"] + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument("--" + flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    return webdriver.Chrome(service=ChromeService(program("chromedriver")), options=options)


def start_firefox(folder):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    options.set_capability("webSocketUrl", True)
    return webdriver.Firefox(service=FirefoxService(program("geckodriver"), log_path=f"{folder}/driver.log"), options=options)


def send_bidi(browser, method, **params):
    """One WebDriver BiDi command to Firefox, which Debian's Selenium is too old to send."""
    import websocket  # Only the slow suite installs it.

    socket = websocket.create_connection(browser.capabilities["webSocketUrl"], suppress_origin=True, http_no_proxy=["127.0.0.1"], timeout=60)
    try:
        socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        reply = json.loads(socket.recv())
    finally:
        socket.close()
    if reply["type"] != "success":
        raise RuntimeError(reply)
    return reply["result"]


class BrowserTest(unittest.TestCase):
    """One browser and one scratch `folder` for the class. A test fails if its page throws."""

    @classmethod
    def setUpClass(cls):
        work = tempfile.TemporaryDirectory()
        cls.addClassCleanup(work.cleanup)
        cls.folder = Path(work.name)
        cls.browser = (start_firefox if NAME == "firefox" else start_chromium)(cls.folder)
        cls.addClassCleanup(cls.browser.quit)
        cls.browser.get("data:,")  # A browser's own first page cannot be resized or scripted.

    def open(self, url, width=1200, height=800):
        """Loads a page in a viewport of exactly that size."""
        self.resize(width, height)
        self.browser.get(url)
        # Firefox's driver has no log, so there only what is thrown after loading is seen.
        self.script("""window.thrown = [];
            addEventListener("error", (event) => window.thrown.push(event.message));
            addEventListener("unhandledrejection", (event) => window.thrown.push(String(event.reason)));""")

    def resize(self, width, height):
        if NAME == "chromium":
            metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
            self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        else:
            # A Firefox window cannot be as narrow as a phone, but the viewport inside it can.
            viewport = {"width": width, "height": height}
            send_bidi(self.browser, "browsingContext.setViewport", context=self.browser.current_window_handle, viewport=viewport)
        self.wait(lambda: self.script("return [innerWidth, innerHeight]") == [width, height])

    def errors(self):
        """What the page has thrown or logged as an error since the last call."""
        if NAME == "chromium":
            return [entry["message"] for entry in self.browser.get_log("browser") if entry["level"] == "SEVERE"]
        return self.script("return window.thrown?.splice(0) ?? []")

    def tearDown(self):
        self.screenshot(self._testMethodName)
        self.assertEqual(self.errors(), [])

    def screenshot(self, name):
        if folder := os.environ.get("SCREENSHOTS"):
            self.browser.save_screenshot(f"{folder}/{name}.{NAME}.png")

    def script(self, source, *arguments):
        return self.browser.execute_script(source, *arguments)

    def find(self, name):
        return self.browser.find_element(By.ID, name)

    def select(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def press(self, keys):
        ActionChains(self.browser).send_keys(keys).perform()

    def wait(self, condition, seconds=30):
        return WebDriverWait(self.browser, seconds, poll_frequency=0.02).until(lambda _: condition())
