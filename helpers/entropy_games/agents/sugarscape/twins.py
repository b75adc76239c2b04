"""Copy a Sugarscape, disturb the copy, and measure how far the two move apart."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from tqdm import trange

from entropy_games._checks import Array, whole_number
from entropy_games.agents._noise import MAX_SEED
from entropy_games.agents.sugarscape.world import Sugarscape


@dataclass(frozen=True, repr=False, eq=False)
class Divergence:
    """Gaps between twins. Row i is trial i, and column t is t steps after the disturbance.

    ``distance`` is the Wasserstein-1 distance between their wealth distributions, in units of
    sugar. ``displaced`` counts the agents who stand on different cells in the two.
    """

    distance: Array
    displaced: NDArray[np.int64]

    def __repr__(self) -> str:
        start, end = self.distance[:, [0, -1]].mean(axis=0)
        size = f"{len(self.distance):,} trials of {self.distance.shape[1] - 1:,} steps"
        return f"Divergence({size}, mean distance {start:.3g} to {end:.3g} units of sugar)"


def twin_divergence(
    world: Sugarscape,
    *,
    sugar: float = 0,
    east: int = 0,
    own_noise: bool = False,
    n_trials: int = 50,
    horizon: int = 100,
    burn_in: int = 500,
    spacing: int = 50,
) -> Divergence:
    """Follow disturbed copies of ``world`` for ``horizon`` steps, beside the undisturbed run.

    In each trial one random agent of the copy is given ``sugar`` and moved ``east`` cells. The copy
    shares the original's luck, unless ``own_noise`` gives it another seed. The first trial starts
    after ``burn_in`` steps, and each of the rest ``spacing`` steps after the last one ends, up to
    5 × 10⁹ agent-steps in all.

    >>> twin_divergence(Sugarscape(), sugar=0, n_trials=3)
    Divergence(3 trials of 100 steps, mean distance 0 to 0 units of sugar)
    """
    luck = "own" if own_noise else "shared"
    return _trials(world, sugar, east, luck, (n_trials, horizon, burn_in, spacing))


def stream_divergence(
    world: Sugarscape,
    *,
    sugar: float = 0,
    extra_draw: bool = True,
    n_trials: int = 50,
    horizon: int = 100,
    burn_in: int = 500,
    spacing: int = 50,
) -> Divergence:
    """The trials of ``twin_divergence``, with luck read from one stream that the copy inherits.

    With ``extra_draw`` the copy's own generator chooses who is given ``sugar``, which puts the two
    streams out of step. Without it, a separate generator chooses.
    """
    luck = "stream ahead" if extra_draw else "stream"
    return _trials(world, sugar, 0, luck, (n_trials, horizon, burn_in, spacing))


def _trials(world: Sugarscape, sugar: float, east: int, luck: str, schedule: tuple) -> Divergence:
    n_trials, horizon, burn_in, spacing = schedule
    most = 50_000_000 // int(world.n_agents)
    horizon = whole_number("horizon", horizon, least=1, most=most)
    wait = whole_number("burn_in", burn_in, most=most)
    spacing = whole_number("spacing", spacing, most=most)
    n_trials = whole_number("n_trials", n_trials, 1, 100 * most // (horizon + spacing))
    society, rng = world.start(), np.random.default_rng(world.seed)
    stream = np.zeros(int(luck.startswith("stream")), np.int64)
    distance, displaced = [], []
    for _ in trange(n_trials, delay=2, leave=False):
        society = world._run(wait, society, stream).final if wait else society
        agent, seed = rng.integers([world.n_agents, MAX_SEED]).tolist()
        copy = society.nudged(agent, sugar=sugar, east=east)
        twin = replace(world, seed=seed) if luck == "own" else world
        second = twin._run(horizon, copy, stream + (luck == "stream ahead"))
        first = world._run(horizon, society, stream)
        ours = np.sort(np.vstack([society.agents["wealth"], first.wealth]))
        theirs = np.sort(np.vstack([copy.agents["wealth"], second.wealth]))
        distance.append(np.abs(ours - theirs).mean(axis=1))
        moved = np.sum(society.agents["x"] != copy.agents["x"])
        displaced.append([moved, *np.sum(first.cell != second.cell, axis=1)])
        society, wait = first.final, spacing
    return Divergence(np.array(distance), np.array(displaced))
