"""One way to drive a window of Chromium or of Firefox.

Playwright drives only its own build of Firefox, so Mozilla's Marionette drives the stock one.
"""

import gc
from contextlib import contextmanager

from serving import free_port

from chromium import program


class ChromiumWindow:
    def __init__(self, tab):
        self._tab, self.visit, self.click = tab, tab.goto, tab.click

    def resize(self, width, height):
        self._tab.set_viewport_size({"width": width, "height": height})

    def run(self, body):
        """What the body of a function returns, once it has settled."""
        return self._tab.evaluate(f"async () => {{ {body} }}")

    def type(self, text):
        self._tab.keyboard.type(text)

    def press(self, key):
        self._tab.keyboard.press(key)

    def await_element(self, selector):
        self._tab.wait_for_selector(selector, state="attached")

    def screenshot(self):
        return self._tab.screenshot()


class FirefoxWindow:
    def __init__(self, driver):
        self._driver, self.visit = driver, driver.navigate

    def click(self, selector):
        self._driver.find_element("css selector", selector).click()

    def resize(self, width, height):
        """Firefox keeps its window wider than a phone, so this sizes the page's frame in it."""
        size = f"min-width: 0; min-height: 0; max-width: {width}px; max-height: {height}px"
        with self._driver.using_context("chrome"):
            self._driver.execute_script(f"gBrowser.selectedBrowser.style.cssText = {size!r}")

    def run(self, body):
        return self._driver.execute_script(f"return (async () => {{ {body} }})()", sandbox=None)

    def type(self, text):
        self._driver.actions.sequence("key", "keyboard").send_keys(text).perform()

    def press(self, key):
        self.type({"Enter": "\ue007", "Escape": "\ue00c", "ArrowLeft": "\ue012"}[key])

    def await_element(self, selector):
        from marionette_driver import Wait, errors

        waiting = Wait(self._driver, 30, ignored_exceptions=errors.MarionetteException)
        waiting.until(lambda driver: driver.find_element("css selector", selector))

    def screenshot(self):
        return self._driver.screenshot(format="binary", full=False)


@contextmanager
def chromium_window(browser):
    with browser.new_context(ignore_https_errors=True, reduced_motion="reduce") as context:
        yield ChromiumWindow(context.new_page())


@contextmanager
def firefox_window(folder):
    from marionette_driver.marionette import Marionette

    driver = Marionette(
        bin=program("firefox-esr", "firefox"),
        port=free_port(),
        headless=True,
        workspace=str(folder),
        gecko_log=str(folder / "firefox.log"),
        prefs={"ui.prefersReducedMotion": 1},
    )
    try:
        driver.start_session({"acceptInsecureCerts": True})
        driver.set_window_rect(width=1360, height=768)
        yield FirefoxWindow(driver)
    finally:
        driver.cleanup()
        driver.instance = None  # its profiles complain if they are freed only as Python exits
        gc.collect()
