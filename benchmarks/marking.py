"""How quickly the marking page opens and answers a key, in Chromium.

usage: python benchmarks/marking.py COUNT

Each student hands in only a written answer to lesson 07, the model's with its formulas.
"""

import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

import plain
from grading import timed
from playwright.sync_api import sync_playwright

from docente.course.folder import Course
from docente.io import files

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
# Marks every answer, and times each key up to the end of its layout.
MARK_ALL = """(count) => Array(count).fill(["1", "2", "Enter"]).flat().map((key) => {
  const start = performance.now();
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  document.body.offsetHeight;
  return performance.now() - start;
})"""


def main(root, count):
    plain.command(root, "docente nuovo .")
    course = Course.open(root)
    (lesson,) = course.lessons("07")
    (name,) = [name for name, each in lesson.exercises.items() if each.by_hand]
    for number in range(count):
        text = lesson.notebooks[0].text({name: f"{lesson.model_answers[name]}\n\n{number}"})
        files.write(course.folder("submitted", f"s{number}", lesson.name, "a.ipynb"), text)
    plain.command(root, "docente correggi")
    print(f"valuta -o: {timed(root, 'docente valuta 07 -o v.html'):.1f} s")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=QUIET
        ).new_page()
        start = time.perf_counter()
        page.goto((root / "v.html").as_uri())
        print(f"opens in {time.perf_counter() - start:.2f} s")
        keys = page.evaluate(MARK_ALL, count)
        print(f"a key: median {statistics.median(keys):.1f} ms, worst {max(keys):.0f} ms")
        with page.expect_download() as download:
            page.keyboard.press("s")
        download.value.save_as(root / "voti.json")
    print(f"valuta --da: {timed(root, 'docente valuta 07 --da voti.json'):.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), int(sys.argv[1]))
