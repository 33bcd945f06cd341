"""How long a cohort's page keeps its reader waiting."""

import shutil
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

_DRAWN = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def page_times(page_file: Path) -> dict[str, float]:
    """Until the next frame has been drawn."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, times = browser.new_page(), {}
        steps = {
            "open": lambda: page.goto(page_file.resolve().as_uri()),
            "sort": lambda: page.evaluate("document.querySelectorAll('#samples th button')[2].click()"),
            "search": lambda: page.fill("input[type=search]", "s12"),
        }
        for name, step in steps.items():
            start = time.perf_counter()
            step()
            page.evaluate(_DRAWN)
            times[name] = time.perf_counter() - start
    return times
