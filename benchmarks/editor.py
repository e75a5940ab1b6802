"""The editor in Chromium on 5,000 photos that have no points yet: its first page, and going from photo to photo."""

import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.harness import peer
from benchmarks.inputs import folder_of, portraits
from facespace.formats.images import to_uint8

PHOTOS = 5000
SIZES = {"1.8 MP": (1350, 1350), "48 MP": (6000, 8000)}  # London's published size, and a phone's
GRAIN = 3  # levels of noise, without which an enlarged portrait is a far smaller and quicker JPEG than a camera's
STEPS, LOOK_MS = 20, 1000  # a person who checks 100 faces in two minutes looks at each for about a second

# From a key's press to the frame that shows the next face.
NEXT = """() => new Promise((resolve) => {
  const start = performance.now();
  const watch = new MutationObserver(() => {
    watch.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
  });
  watch.observe(document.getElementById("canvas"), { attributeFilter: ["data-shows"] });
  document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
})"""


def _row(job: str, milliseconds: float) -> None:
    print(f"| edit, {job} | command | {milliseconds:,.0f} ms | | | | |", flush=True)


def _measure(page: Any, name: str, folder: str) -> None:
    """The clock starts with the command. The browser is already running."""
    command = [Path(sys.executable).with_name("facespace"), "edit", folder, "--no-browser"]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            page.goto(server.stdout.readline())
            for what, selector in {
                "the first page": ".tile",
                "its first face": ".tile[data-drawn]",
                "all its faces": "#sheet:not(:has(.tile:not([data-drawn])))",
            }.items():
                page.wait_for_selector(selector, timeout=300_000)
                _row(f"{PHOTOS:,} of {name}: {what}", 1000 * (time.perf_counter() - start))
            _row(f"{name}: opening a face from the sheet", page.evaluate(NEXT))
            times = []
            for _ in range(STEPS):
                page.wait_for_timeout(LOOK_MS)
                times.append(page.evaluate(NEXT))
            _row(f"{name}: check, and the next face (median of {STEPS})", statistics.median(times))
            _row(f"{name}: the slowest of those", max(times))
        finally:
            server.terminate()


def run() -> None:
    if not (playwright := peer("playwright.sync_api")) or not (chromium := shutil.which("chromium")):
        print("the editor's benchmark needs Playwright and chromium", file=sys.stderr)
        return
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium)
        for name, size in SIZES.items():
            noise = np.random.default_rng(0).integers(-GRAIN, GRAIN + 1, (*size[::-1], 1), np.int16)
            faces = [(to_uint8(image + noise), points) for image, points in portraits(size)]
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            _measure(page, name, folder_of(name.replace(" ", ""), PHOTOS, faces, with_points=False))
            page.close()
