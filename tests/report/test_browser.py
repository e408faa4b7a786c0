import html
import json
import os
import re
import shutil
import subprocess

import pytest

from tests.report import hostile
from tests.shell import PATIENCE
from tests.support import ROOT

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --allow-file-access-from-files --dump-dom"
)
# A report runs no script, so it is framed by a page that does. A frame takes its parent's scheme.
MEASURE = """<script>onload = () => document.body.textContent = JSON.stringify(
  [...document.querySelectorAll("iframe")].map(({contentDocument: page}) => {
    const all = selector => [...page.querySelectorAll(selector)], root = page.documentElement;
    const light = colour => colour.match(/\\d+/g).slice(0, 3).reduce((a, b) => a + +b, 0) / 765;
    const style = getComputedStyle(page.body), leaf = all(".tree li").at(-1);
    const folded = leaf && !leaf.checkVisibility();
    all("details:not([open]) > summary").forEach(summary => summary.click());
    return {
      titles: [page.title, all("h1")[0].textContent],
      active: all("script, img, link, iframe").length,
      overflow: root.scrollWidth - root.clientWidth,
      paper: light(style.backgroundColor), ink: light(style.color),
      bars: all("svg rect").map(bar => bar.getBoundingClientRect().height),
      unfolds: folded && leaf.checkVisibility(),
    };
  }))</script>"""


@pytest.mark.skipif(not CHROMIUM, reason="needs chromium")
def test_pages_light_and_dark_wide_and_narrow(tmp_path):
    shutil.copytree(ROOT / "reports", tmp_path, dirs_exist_ok=True)
    (tmp_path / "hostile.html").write_text(hostile.pages()["a.html"], encoding="utf-8")
    (tmp_path / "bank.html").write_text(hostile.pages()["index.html"], encoding="utf-8")
    names = [path.name for path in tmp_path.glob("*.html")]
    views = [(n, w, scheme) for n in names for w in (340, 1200) for scheme in ("light", "dark")]
    frames = (
        f'<iframe src="{n}" width={w} style="color-scheme: {s}"></iframe>' for n, w, s in views
    )
    (tmp_path / "frames.htm").write_text(MEASURE + "".join(frames))
    command = [CHROMIUM, *FLAGS.split(), f"--user-data-dir={tmp_path / 'profile'}"]
    command += ["--host-resolver-rules=MAP * ~NOTFOUND", *["--no-sandbox"] * (os.geteuid() == 0)]
    dom = subprocess.check_output([*command, (tmp_path / "frames.htm").as_uri()], timeout=PATIENCE)
    measured = json.loads(html.unescape(re.search("<body>(.*)</body>", dom.decode())[1]))
    for (name, width, scheme), seen in zip(views, measured, strict=True):
        assert (seen["overflow"], seen["active"]) == (0, 0), (name, width)
        dark, light = (seen["paper"], seen["ink"])[:: 1 if scheme == "dark" else -1]
        assert dark < 0.2 < 0.8 < light
        if name == "hostile.html":
            assert seen["titles"] == [hostile.MARKUP] * 2
            assert seen["unfolds"]
            heights = [bar / seen["bars"][0] for bar in seen["bars"]]
            assert heights == pytest.approx([*range(1, 21)] * 2)  # a chart under each claim
