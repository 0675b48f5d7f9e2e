"""A short pass over the site in Firefox."""

from selenium.webdriver import Keys

from pages.published import sentence
from server.running import wait_for


def said(firefox, panel):
    """Selenium's own text drops no-break spaces."""
    return (
        firefox.settle().find(f"[data-panel={panel}] > .mdreg-summary").get_property("textContent")
    )


def test_lessons_answer_online_and_offline(firefox, host):
    firefox.open(f"{host.address}/02_fusion.html?r=0.3")
    assert said(firefox, "weights") == sentence("02_fusion", "weights", r=0.3)
    firefox.find("[data-control=r] input").send_keys(Keys.ARROW_RIGHT)
    assert said(firefox, "weights") == sentence("02_fusion", "weights", r=0.31)
    assert firefox.evaluate("probes.rawMaths()") == []
    assert firefox.errors == []

    wait_for(lambda: firefox.evaluate("!!navigator.serviceWorker.controller"))
    host.down = True
    firefox.open(f"{host.address}/08_digits.html?projector=1")
    assert said(firefox, "mistakes") == sentence("08_digits", "mistakes")
    assert firefox.errors == []
