"""What the worker runs: play a reader's game with the package, and describe the panels to draw."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from entropy_games._checks import Array
from entropy_games.jaynes import DensityMatrix, Settings, paulis
from entropy_games.jaynes.dynamics import each_turn

FRAMES = 150
Panel = dict[str, Any]


def answer(request: str) -> Iterator[str | None]:
    """Yields None after every few turns, when the worker may give up, and at last the reply."""
    asked = json.loads(request)
    page = asked["page"]
    reply: dict[str, Any] = {}
    try:
        settings = Settings(**page["settings"]).edited(asked["fields"])
        if gesture := asked.get("gesture"):
            settings = replace(settings, start=_moved(settings, page, gesture))
            reply["start"] = settings.as_text()["start"]
        reply["names"] = _names(settings)
        game, states = settings.game(), {}
        spread = np.geomspace if _logarithmic(page) else np.linspace
        kept = {0, *spread(1, settings.turns, FRAMES + 1).round().astype(int).tolist()}
        try:
            for turn, theta in enumerate(each_turn(game, np.array(settings.start), settings.step)):
                if turn in kept:
                    states[turn] = theta
                if turn == settings.turns:
                    break
                if turn % 20 == 0:
                    yield None
        except ValueError as error:  # the turns before it are still worth seeing
            reply["error"] = {"field": "turns", "message": str(error)}
        reply |= Run(page, settings, states).picture()
    except ValueError as error:
        named = re.match("step|turns|observables", str(error))
        reply["error"] = {"field": named[0] if named else "start", "message": str(error)}
    yield json.dumps(reply, default=np.ndarray.tolist)


class Run:
    """A reader's game and the book's, with a method for each kind of panel."""

    def __init__(self, page: dict[str, Any], settings: Settings, states: dict[int, Array]) -> None:
        self.page, self.settings = page, settings
        self.game: Any = settings.game()
        self.turns, self.states = np.array(list(states)), np.array(list(states.values()))
        self.times = self.turns * settings.step
        self.bits = np.array([self.game.entropy(theta) for theta in self.states])
        self.book = {name: np.array(values) for name, values in page["book"].items()}
        self.book_game: Any = Settings(**page["settings"]).game()

    def picture(self) -> dict[str, Any]:
        readouts = [
            f"Turn {turn:,} · entropy {bits:.6f} bits"
            for turn, bits in zip(self.turns, self.bits, strict=True)
        ]
        panels = [getattr(self, name)() | {"name": name} for name in self.page["panels"]]
        numbers = {"turns": self.turns, "parameters": self.states, "entropy": self.bits}
        return {"readouts": readouts, "panels": panels, "numbers": numbers}

    def probabilities(self) -> Panel:
        rows = [self.game.probabilities(theta) for theta in self.states]
        faint = [self.game.probabilities(theta) for theta in self._book_states()]
        names = [str(k + 1) for k in range(len(rows[0]))]
        return _bars(rows, faint, names, "Bin", _axis("Probability", [0, 1]))

    def parameters(self) -> Panel:
        room = 1.4 * self.book["parameters"]
        y = _axis("Parameter", [0, *room.ravel(), *self.states.ravel()])
        return _bars(self.states, self._book_states(), _names(self.settings), "", y)

    def entropy(self) -> Panel:
        lines = [{"x": self.times, "y": self.bits}]
        if hasattr(self.game, "marginal_entropies"):
            total = np.array([self.game.marginal_entropies(theta).sum() for theta in self.states])
            lines[0]["label"] = "entropy"
            lines += [{"x": self.times, "y": total - self.bits, "label": "correlation"}]
            lines += [{"x": self.times, "y": total, "label": "sum"}]
        faint = {"x": self.book["times"], "y": self.book["entropy"]}
        log = _logarithmic(self.page)
        times = np.r_[self.times, faint["x"]]
        x = _axis("Game time (step × turns)", times[times > 0] if log else times) | {"log": log}
        y = _axis("Bits", np.r_[0, 1.05 * faint["y"], *(1.05 * line["y"] for line in lines)])
        return {"x": x, "y": y, "lines": lines, "faint": faint}

    def means(self) -> Panel:
        names = [*_names(self.settings), "nothing"]
        x, y = (_axis(f"Mean of {name}", [-1.1, 1.1]) for name in names[:2])
        ours = _trace([np.r_[self.game.mean(theta), 0] for theta in self.states])
        faint = _trace([self.book_game.mean(theta) for theta in self.book["parameters"]])
        rim = _rim(*self.settings.words[:2])
        return {"x": x, "y": y, "lines": [ours], "faint": faint, "backdrop": [rim], "square": True}

    def map(self) -> Panel:
        plane, contours = np.array(self.page["plane"]), self.page["contours"]
        if self.states.shape[1] != plane.shape[1]:
            raise ValueError(f"start has {self.states.shape[1]} numbers; give {plane.shape[1]}.")
        ours, faint = (_trace(path @ plane.T) for path in (self.states, self.book["parameters"]))
        x, y = (
            _axis(label, np.concatenate([line[key] for line in [*contours, ours]]))
            for key, label in [("x", "u: bin 1 over bin 2"), ("y", "v: 1, 2 over 3, 4")]
        )
        return {"x": x, "y": y, "lines": [ours], "faint": faint, "backdrop": contours, "drag": True}

    def _book_states(self) -> Array:
        """The book's run at the reader's times, if it has the same parameters."""
        columns = self.book["parameters"].T
        if len(columns) != len(self.settings.start):
            return np.empty((0, 0))
        return np.transpose([np.interp(self.times, self.book["times"], one) for one in columns])


def _logarithmic(page: dict[str, Any]) -> bool:
    return page["book"]["times"][0] > 0


def _names(settings: Settings) -> list[str]:
    if settings.kind in ("oscillator", "modes"):
        return [f"{'ZP'[k % 2]}²{'₁₂₃'[k // 2 % 3]}" for k in range(len(settings.start))]
    letter = "λ" if settings.kind == "amplitudes" else "θ"
    return settings.words or [f"{letter}{k + 1}" for k in range(len(settings.start))]


def _axis(label: str, values: Any) -> dict[str, Any]:
    return {"label": label, "limits": [float(np.min(values)), float(np.max(values))]}


def _bars(rows: Any, faint: Any, names: list[str], label: str, y: dict[str, Any]) -> Panel:
    x = _axis(label, [-0.5, len(names) - 0.5]) | {"names": names}
    return {"x": x, "y": y, "bars": rows, "faintBars": faint, "drag": True}


def _trace(points: Any) -> dict[str, Array]:
    return dict(zip("xy", np.transpose(points), strict=False))


@cache
def _rim(*words: str) -> dict[str, Array]:
    """The edge of the region that the means of one or two observables can reach."""
    game, angles = DensityMatrix(paulis(*words)), np.linspace(0, 2 * np.pi, 73)
    pulls = 500 * np.c_[np.cos(angles), np.sin(angles)][:, : len(words)]
    return _trace([np.r_[game.mean(pull), 0] for pull in pulls])


def _moved(settings: Settings, page: dict[str, Any], gesture: dict[str, Any]) -> list[float]:
    """The start after a drag to a point on a panel, or after a change of observables."""
    if gesture["name"] == "observables":
        return (settings.start + [0.0] * len(settings.words))[: len(settings.words) or None]
    if gesture["name"] == "map":
        return _rounded(np.array([gesture["x"], gesture["y"]]) @ page["plane"])
    values = np.array(settings.start, dtype=float)
    if gesture["name"] == "probabilities":
        game: Any = settings.game()
        values = np.maximum(game.probabilities(values), 1e-8)
    bar = int(np.clip(round(gesture["x"]), 0, len(values) - 1))
    if gesture["name"] == "parameters":
        values[bar] = round(gesture["y"], 2)
        return values.tolist()
    # The other bins share what is left, in their old proportions.
    height, values[bar] = np.clip(gesture["y"], 1e-4, 1 - 1e-4), 0
    values *= (1 - height) / (values.sum() or 1)
    values[bar] = height
    if settings.kind == "amplitudes":
        return _rounded(np.sqrt(values) * np.linalg.norm(settings.start))
    return _rounded(np.log(values / values[-1])[: len(settings.start)])


def _rounded(values: Array) -> list[float]:
    return [float(f"{value:.4g}") for value in values]
