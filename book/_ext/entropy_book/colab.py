"""Publish a self-installing copy of each chapter, to open in Colab or to download."""

import re
import shutil
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

import nbformat
from nbformat import NotebookNode
from sphinx.application import Sphinx

from entropy_book.chapters import chapters, claim, kind, read, worked
from entropy_book.dependencies import imports
from entropy_book.repository import Repository

_LOCAL_LINK = re.compile(r"\]\((?:([\w./-]+)\.(?:ipynb|md))?(#[^)]*)?\)")
_EXTRAS = {"torch": "torch", "statsmodels": "statsmodels", "distributed": "dask[distributed]"}
_INSTALL = """\
# Install the book's package, and whatever else this chapter needs and doesn't find.
import importlib.util
import subprocess
import sys

needs = {needs!r}
specs = {{package: importlib.util.find_spec(name) for name, package in needs.items()}}
# A folder that an uninstall left behind has no origin.
if missing := [package for package, spec in specs.items() if not (spec and spec.origin)]:
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", *missing], check=True)
    importlib.invalidate_caches()"""


def connect(app: Sphinx) -> None:
    app.connect("html-page-context", _add_buttons, priority=600)
    app.connect("build-finished", _write_copies)


def standalone(notebook: NotebookNode, page_url: str, repository: Repository) -> NotebookNode:
    """The notebook with an install cell, absolute links, and its drawing and checks folded."""
    needs = {"entropy_games": repository.requirement}
    needs |= {name: package for name, package in _EXTRAS.items() if imports(notebook, name)}
    cells = [nbformat.v4.new_code_cell(_INSTALL.format(needs=needs), id="install")]
    for cell in notebook.cells:
        if kind(cell) == "text":
            cell.source = _LOCAL_LINK.sub(partial(_absolute, page_url), cell.source)
        elif kind(cell) == "solution":  # as text inside the fold, so that "Run all" spoils nothing
            question = cells[-1].source.removesuffix("</details>")
            cells[-1].source = f"{question}```python\n{worked(cell)}\n```\n\n</details>"
            continue
        elif kind(cell) != "program":
            found = claim(cell)
            label = f"Check: {found.text}" if found else kind(cell).capitalize()
            fold(cell, "Play your own game" if "own_game(" in cell.source else label)
        cells.append(cell)
    notebook.cells = cells
    return notebook


def fold(cell: NotebookNode, label: str) -> NotebookNode:
    """Hide a cell's code behind a label, in Colab and in Jupyter."""
    cell.source = f"# @title {label}\n{cell.source}"
    cell.metadata.update(cellView="form", jupyter={"source_hidden": True})
    return cell


def colab_address(repository: Repository, path: str) -> str:
    """Where Colab opens a notebook of the published site."""
    return f"https://colab.research.google.com/github/{repository.slug}/blob/gh-pages/{path}"


def publish(app: Sphinx, folder: str, notebooks: dict[str, NotebookNode]) -> None:
    """Replace a folder of the site by standalone forms of the notebooks, named by their pages."""
    repository = app.config.book_repository
    shutil.rmtree(Path(app.outdir, folder), ignore_errors=True)
    site = repository.site or f"{Path(app.outdir).as_uri()}/"
    for page, notebook in notebooks.items():
        target = Path(app.outdir, folder, f"{page}.ipynb")
        target.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(standalone(notebook, f"{site}{page}.html", repository), target)


def _absolute(page_url: str, link: re.Match[str]) -> str:
    target = f"{urljoin(page_url, link[1])}.html" if link[1] else page_url
    return f"]({target}{link[2] or ''})"


def _add_buttons(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    if context.get("page_source_suffix") != ".ipynb":
        return
    copy, buttons = f"notebooks/{page}.ipynb", context["header_buttons"]
    for button in (entry for group in buttons for entry in group.get("buttons", [])):
        if button["label"] == "download-source-button":
            button.update(url=context["pathto"](copy, True), tooltip="Download this notebook")
    if app.config.book_repository.slug:
        button = {
            "type": "link",
            "url": colab_address(app.config.book_repository, copy),
            "text": "Colab",
            "icon": "fas fa-play",
            "tooltip": "Run this chapter in Colab",
            "label": "colab",
        }
        buttons.insert(0, button)


def _write_copies(app: Sphinx, error: Exception | None) -> None:
    if not error:
        found = chapters(Path(app.srcdir))
        publish(app, "notebooks", {page: read(path) for page, path in found.items()})
