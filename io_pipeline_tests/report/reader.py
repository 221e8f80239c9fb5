"""A report in a browser, as its reader meets it."""

from contextlib import contextmanager

from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

from io_pipeline_tests.browser import open_browser


class Reader:
    def __init__(self, browser):
        self.browser = browser

    def open(self, space, address=""):
        self.browser.get("about:blank")
        self.browser.get(f"{(space.home.reports / 'report.html').as_uri()}#{address}")
        return self

    def _settle(self):
        """A page is drawn in the task after its address changes."""
        self.browser.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")

    def found(self, selector):
        self._settle()
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        self._settle()
        script = "return [...document.querySelectorAll(arguments[0])].map((one) => one.textContent)"
        return self.browser.execute_script(script, selector)

    @property
    def text(self):
        return self.found("body")[0].text

    @property
    def listed(self):
        return self.texts("#page tr.account td[data-column=account]")

    def click(self, selector):
        self.found(selector)[0].click()
        self._settle()

    def follow(self, words):
        self._settle()
        self.browser.find_element(By.PARTIAL_LINK_TEXT, words).click()
        self._settle()

    def choose(self, selector, value):
        Select(self.found(selector)[0]).select_by_value(value)
        self._settle()

    def type(self, selector, text):
        self.found(selector)[0].send_keys(text)

    def save_verdicts(self, folder):
        """Returns the file."""
        self.browser.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(folder)})
        self.follow("Your verdicts")
        self.click("#save")
        path = folder / "report-verdicts.csv"
        WebDriverWait(self.browser, 20, 0.05).until(lambda _: path.exists() and path.stat().st_size)
        return path


@contextmanager
def open_reader():
    """Fails if a script did."""
    with open_browser() as browser:
        yield Reader(browser)
        assert not browser.get_log("browser")
