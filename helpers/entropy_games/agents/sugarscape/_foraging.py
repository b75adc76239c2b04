"""Sugarscape's rules, compiled. These functions change their arrays in place and check nothing."""

import math
from itertools import permutations
from typing import NamedTuple

import numpy as np

from entropy_games._compiled import inner, kernel
from entropy_games.agents._noise import draw

AGENT = np.dtype(
    [(name, np.int32) for name in ("x", "y", "vision", "metabolism", "age", "max_age")]
    + [(name, np.float64) for name in ("wealth", "heading_x", "heading_y")]
)
GLANCES = np.array(list(permutations([(1, 0), (0, 1), (-1, 0), (0, -1)])))  # ways to look round
# What a draw is for. An agent's nth try at a birthplace is PLACE + n.
ORDER, GLANCE, VISION, METABOLISM, ENDOWMENT, LIFESPAN, VEER, COURSE, PLACE = range(9)


class Rules(NamedTuple):
    seed: int
    max_vision: int
    regrowth: float
    retention: float  # the share of a heading that survives a step
    pull: float  # the weight of the heading in a choice; 0 gives the original rule
    veer: float  # the chance that a drifting landscape redraws its course; 0 holds it still


@inner
def _wrap(coordinate: int, size: int) -> int:
    # An unsigned index spares numba its test for negative ones, and % would cost a division.
    wrapped = coordinate + size * (coordinate < 0) - size * (coordinate >= size)
    return np.uint64(wrapped)  # type: ignore[return-value]


@inner
def _key(stream: np.ndarray, agent: int, cost: int) -> int:
    """What an act's luck depends on: its agent, or else how far a stream has been read.

    How soon two copies of a stream fall out of step depends on what each act reads. So ``cost`` is
    the count of 32-bit numbers that the original experiment takes from NumPy for that act.
    """
    if len(stream) == 0:
        return int(np.int64(agent))
    stream[0] += cost
    return stream[0] - cost


@inner
def _shuffle(seed: int, stream: np.ndarray, when: int, queue: np.ndarray) -> None:
    """Fisher and Yates's shuffle. A stream is read as NumPy reads it, by rejecting large draws."""
    for turn in range(len(queue)):
        i = len(queue) - 1 - turn if len(stream) else turn
        place, span = i + 1, 2 ** math.frexp(i)[1] if len(stream) else i + 1
        while place > i:
            place = draw(seed, when, _key(stream, i, min(i, 1)), ORDER, span)
        queue[i], queue[place] = queue[place], queue[i]


@kernel
def be_born(rules: Rules, when: int, first: int, agents: np.ndarray, crowd: np.ndarray) -> None:
    """Make ``agents``, numbered from ``first``, into newborns on cells that nobody occupies."""
    for who, agent in enumerate(agents, first):
        agent.vision = 1 + draw(rules.seed, when, who, VISION, rules.max_vision)
        agent.metabolism = 1 + draw(rules.seed, when, who, METABOLISM, 4)
        agent.wealth = 5 + draw(rules.seed, when, who, ENDOWMENT, 21)
        agent.max_age = 60 + draw(rules.seed, when, who, LIFESPAN, 41)
        agent.age, agent.heading_x, agent.heading_y, tries = 0, 0.0, 0.0, 0
        while tries == 0 or crowd[agent.x, agent.y]:
            cell = draw(rules.seed, when, who, PLACE + tries, crowd.size)
            (agent.x, agent.y), tries = divmod(cell, crowd.shape[1]), tries + 1
        crowd[agent.x, agent.y] += 1


@inner
def _best_cell(rules: Rules, agent: np.record, sugar: np.ndarray, glance: np.ndarray) -> tuple:
    """The best cell in sight. A tie goes to the nearest, and then to the first glanced at."""
    (width, height), x, y = sugar.shape, agent.x, agent.y
    view_x = view_y = bonus = 0.0
    if rules.pull:  # add what is in sight to the fading heading
        for reach in range(1, agent.vision + 1):
            view_x += sugar[_wrap(x + reach, width), y] - sugar[_wrap(x - reach, width), y]
            view_y += sugar[x, _wrap(y + reach, height)] - sugar[x, _wrap(y - reach, height)]
        agent.heading_x = rules.retention * agent.heading_x + view_x
        agent.heading_y = rules.retention * agent.heading_y + view_y
        length = math.sqrt(agent.heading_x * agent.heading_x + agent.heading_y * agent.heading_y)
        bonus = rules.pull / (length * agent.vision) if length > 0 else 0.0
    best, choice, lean = sugar[x, y], 0, (bonus * agent.heading_x, bonus * agent.heading_y)
    for reach in range(1, agent.vision + 1):
        for k in range(4):
            dx, dy = reach * glance[k, 0], reach * glance[k, 1]
            value = sugar[_wrap(x + dx, width), _wrap(y + dy, height)]
            value += dx * lean[0] + dy * lean[1]
            choice, best = max(choice, (4 * reach + k) * (value > best)), max(best, value)
    reach, k = choice >> 2, choice & 3
    return _wrap(x + reach * glance[k, 0], width), _wrap(y + reach * glance[k, 1], height)


@kernel
def forage(rules: Rules, first_step: int, state: tuple, records: tuple) -> None:
    """Play a step for each row of ``records``. ``drift`` is the landscape's x, y and course."""
    agents, sugar, capacity, drift, stream, crowd, queue = state
    wealth, ages, cells, estates, harvest = records
    width, height = sugar.shape
    for row in range(len(wealth)):
        step, when = first_step + row, 0 if len(stream) else first_step + row
        for i in range(len(queue)):
            queue[i] = i
        _shuffle(rules.seed, stream, when, queue)
        for i in queue:  # unsigned, as _wrap explains
            agent = agents[i]
            who = _key(stream, i, 2 + 8 * agent.vision)
            glance = GLANCES[draw(rules.seed, when, who, GLANCE, len(GLANCES))]
            x, y = _best_cell(rules, agent, sugar, glance)
            crowd[agent.x, agent.y] -= 1
            agent.x, agent.y = x, y
            agent.wealth += sugar[x, y] - agent.metabolism
            agent.age += 1
            harvest[row] += sugar[x, y]
            sugar[x, y] = 0
            if agent.wealth < 0 or agent.age > agent.max_age:
                estates[row, i] = agent.wealth
                be_born(rules, when, _key(stream, i, 5), agents[i : i + 1], crowd)
            else:
                crowd[x, y] += 1
            wealth[row, i], ages[row, i] = agent.wealth, agent.age
            cells[row, i] = agent.x * height + agent.y

        if rules.veer:
            if step == 1 or draw(rules.seed, step, 0, VEER, 2**31) < rules.veer * 2**31:
                drift[2] = draw(rules.seed, step, 0, COURSE, 4)
            drift[0] = _wrap(drift[0] + GLANCES[0, drift[2], 0], width)
            drift[1] = _wrap(drift[1] + GLANCES[0, drift[2], 1], height)
        for x in range(width):
            # capacity holds each column twice over, so that a shifted column is one slice.
            column, limit = sugar[x], capacity[_wrap(x - drift[0], width), height - drift[1] :]
            for y in range(height):
                column[y] = min(column[y] + rules.regrowth, limit[y])
