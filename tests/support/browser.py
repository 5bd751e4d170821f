"""A headless browser, worked by its mouse and its keys. It is given its driver, and looks up no host."""

import os

import pytest

from tests.support.judges import program

webdriver = pytest.importorskip("selenium.webdriver")
Keys = webdriver.Keys

os.environ.update(SE_OFFLINE="true", SE_AVOID_STATS="true")

CHROMIUM_FLAGS = [
    "--headless",
    *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),  # or root cannot start it
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--force-prefers-reduced-motion",
]
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "ui.prefersReducedMotion": 1,
}


def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location, options.enable_bidi = program("chromium", "chromium-browser"), True
    for flag in CHROMIUM_FLAGS:
        options.add_argument(flag)
    return webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver")))


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = program("firefox", "firefox-esr"), True
    options.add_argument("--headless")
    for name, value in FIREFOX_PREFERENCES.items():
        options.set_preference(name, value)
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


class Page:
    """An element is named by a CSS selector and, where several match, by its place among them."""

    def __init__(self, driver):
        self.driver, self.problems = driver, []
        self.run = driver.execute_script
        driver.script.add_javascript_error_handler(self.problems.append)
        driver.script.add_console_message_handler(self.problems.append)

    def open(self, path, width, height):
        viewport = {"width": width, "height": height}  # a window cannot be as narrow as a phone
        self.driver.browsing_context.set_viewport(
            context=self.driver.current_window_handle, viewport=viewport
        )
        self.driver.get(path.as_uri())

    def each(self, selector, expression):
        """A JavaScript expression's value for each matching element, which it calls `it`."""
        return self.run(
            f"return [...document.querySelectorAll(arguments[0])].map((it) => {expression})", selector
        )

    def texts(self, selector):
        return self.each(selector, "it.textContent")

    def boxes(self, selector):
        return self.each(selector, "it.getBoundingClientRect().toJSON()")

    def click(self, selector, at=0):
        """At the element's middle, so whatever covers it there gets the click."""
        element = self.each(selector, "it")[at]
        self.run("arguments[0].scrollIntoView({ block: 'nearest', inline: 'nearest' })", element)
        self.actions().click(element).perform()

    def type(self, *keys):
        self.actions().send_keys(*keys).perform()

    def actions(self):
        return webdriver.ActionChains(self.driver, duration=0)
