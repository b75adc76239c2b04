"""Turn a page's figures into SVG files and Typst, with each player as a strip of frames."""

import json
import re
from html import unescape
from pathlib import Path

from entropy_games.display.style import THEMED

FIGURE = re.compile(r'<figure class="eg-figure.*?</figure>', re.S)
_STORE = re.compile(
    r'<svg class="eg-store"[^>]*>(.*?<g id="([^"]+)" stroke-linejoin.*?)</svg>', re.S
)
_OVERLAY = re.compile(r'<g class="eg-overlay">.*(?=</g></defs>$)', re.S)
_WINDOW = re.compile(r'<svg viewBox="([^"]+)" width')


def typeset(figure: str, stem: Path) -> str:
    """Write the figure's drawings beside ``stem``, and return the call that places them."""
    drawing, name = _STORE.findall(figure)[0]
    windows = [[float(n) for n in view.split()] for view in _WINDOW.findall(figure)]
    width, height = (max(window[k] + window[k + 2] for window in windows) for k in (0, 1))
    frames = [(drawing, "")]
    for script in re.findall(r'<script type="application/json">(.*?)</script>', figure, re.S):
        data, (before, after) = json.loads(script), _OVERLAY.split(drawing)
        frames = [(before + data["layers"][k] + after, data["readouts"][k]) for k in data["strip"]]
    files = [stem.with_name(f"{stem.name}-{k}.svg") for k in range(len(frames))]
    for path, (content, _) in zip(files, frames, strict=True):
        for colour, variable in THEMED.items():
            content = content.replace(f"var({variable})", colour)
        path.write_text(
            '<svg xmlns="http://www.w3.org/2000/svg" '
            f'viewBox="0 0 {width} {height}">{content}<use href="#{name}"/></svg>',
            encoding="utf-8",
        )
    caption = unescape(re.findall(r"<figcaption>(.*?)</figcaption>", figure, re.S)[0])
    alt = unescape(re.findall(r'role="img" aria-label="([^"]*)"', figure)[0])
    listed = "".join(
        f"({quoted(path.name)}, {quoted(readout)}),"
        for path, (_, readout) in zip(files, frames, strict=True)
    )
    return f"#drawing(({listed}), {width}pt, {quoted(caption)}, {quoted(alt)})"


def quoted(text: str) -> str:
    """A Typst string."""
    return json.dumps(text, ensure_ascii=False)
