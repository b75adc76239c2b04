"""Keep private fields out of the signatures on the API page."""

import re
from typing import Any

from sphinx.application import Sphinx


def connect(app: Sphinx) -> None:
    app.connect("autodoc-process-signature", _public)


def _public(*event: Any) -> tuple[str | None, str | None]:
    *_, signature, returns = event
    return signature and re.sub(r", _.*", ")", signature), returns  # they come last
