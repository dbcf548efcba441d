"""Chromium, and the page as a user handles it."""

import shutil

from selenium import webdriver
from selenium.common.exceptions import TimeoutException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

SWITCHES = (
    "--headless=new",
    "--no-sandbox",  # which root lacks
    "--disable-gpu",
    "--disable-dev-shm-usage",
    # The browser reaches nothing but loopback.
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)


def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    options.ignore_local_proxy_environment_variables()
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    for switch in SWITCHES:
        options.add_argument(switch)
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


class Page:
    def __init__(self, browser):
        self.browser = browser
        self.script = browser.execute_script

    def look(self, width=1200, height=900, scheme="light"):
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def __getitem__(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.script(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector
        )

    def wait(self, condition):
        try:
            return WebDriverWait(self.browser, 60, 0.1).until(lambda _: condition())
        except TimeoutException:
            raise AssertionError(f"it never came; the page says: {self['body'].text}") from None

    def shows(self, selector, text):
        self.wait(lambda: text in self[selector].text)

    def type(self, selector, *keys):
        self[selector].clear()
        self[selector].send_keys(*keys)

    def press(self, *keys):
        self.browser.switch_to.active_element.send_keys(*keys)

    def tab_to(self, selector):
        for _ in range(30):
            if self.browser.switch_to.active_element == self[selector]:
                return
            webdriver.ActionChains(self.browser).send_keys(Keys.TAB).perform()
        raise AssertionError(f"Tab does not reach {selector}")

    def settles_on(self, name):
        self.wait(lambda: self.texts("#name") == [name] and self.texts("figure") and self.momenta())

    def load(self, process, name=None):
        self.type("#process", process, Keys.ENTER)
        self.settles_on(name or process)

    def momenta(self):
        return [[*map(float, line.split())] for line in self["#momenta"].get_property("value").splitlines()]

    def value(self):
        self.shows("#value", "|M|² = ")
        return float(self["#value"].text.split()[-1])
