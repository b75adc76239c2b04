"""The Minority Game's rules, compiled. These functions check nothing.

``advice[s, i]`` is what agent i's strategy s says for the present history. Only differences
between an agent's scores matter, so ``leads[s − 1, i]`` holds its lead over strategy 0.
"""

import numpy as np

from entropy_games._compiled import inner, kernel
from entropy_games.agents._noise import draw

HISTORY, TIE = range(2)  # what a draw is for


@inner
def _poll_two(advice: np.ndarray, leads: np.ndarray) -> tuple[int, int]:
    """With two strategies: how many agents will surely choose 1, and how many are torn."""
    sure = torn = np.int32(0)
    for i in range(advice.shape[1]):
        first, second, lead = advice[0, i], advice[1, i], leads[0, i]
        # Arithmetic in place of branches, and 32-bit sums, let the loop use vector instructions.
        sure = np.int32(sure + ((first | (lead > 0)) & (second | (lead < 0))))
        torn = np.int32(torn + ((first ^ second) & (lead == 0)))
    return int(sure), int(torn)


@kernel
def _poll(advice: np.ndarray, leads: np.ndarray, odds: np.ndarray, sides: np.ndarray) -> tuple:
    """The same for any number. ``odds[j]`` gets the jth torn agent's votes for 1, in all, and i."""
    sure = torn = 0
    for i in range(advice.shape[1]):
        best, ones, votes = 0, int(advice[0, i]), 1
        for s in range(1, len(advice)):
            if leads[s - 1, i] > best:
                best, ones, votes = leads[s - 1, i], 0, 0
            if leads[s - 1, i] == best:
                ones, votes = ones + advice[s, i], votes + 1
        odds[torn, 0], odds[torn, 1], odds[torn, 2], sides[i] = ones, votes, i, ones == votes
        sure, torn = sure + (ones == votes), torn + ((ones > 0) & (ones < votes))
    return sure, torn


@inner
def _chance_of_at_most(room: int, odds: np.ndarray, fair: bool, at_most: np.ndarray) -> float:
    """The chance that no more than ``room`` of the torn agents choose 1."""
    if fair and len(odds) <= 1_000:  # a binomial tail, so long as its first term is representable
        term = total = 0.5 ** len(odds)
        for count in range(room):
            term *= (len(odds) - count) / (count + 1)
            total += term
        return min(total, 1.0)
    at_most[: room + 1].fill(1.0)
    for j in range(len(odds)):
        p = odds[j, 0] / odds[j, 1]
        for count in range(room, 0, -1):
            at_most[count] += p * (at_most[count - 1] - at_most[count])
        at_most[0] *= 1 - p
    return at_most[room]


@kernel
def play_rounds(rules: tuple, first: int, last: int, history: int, state: tuple) -> int:
    """Play from round ``first`` up to ``last``, recording after the burn-in. Return the history."""
    seed, linear, random_history, burn_in = rules
    tables, leads, odds, sides, scratch, attendances, histories, chances, wins = state
    n_histories, n_strategies, n_agents = tables.shape
    for step in range(first, last):
        if random_history or step == 0:
            history = draw(seed, step, 0, HISTORY, n_histories)
        advice, quick = tables[history], n_strategies == 2 and len(wins) == 0
        sure, torn = _poll_two(advice, leads) if quick else _poll(advice, leads, odds, sides)
        attendance = sure
        for j in range(torn):
            side = draw(seed, step, j, TIE, odds[j, 1]) < odds[j, 0]
            attendance += side
            if not quick:
                sides[odds[j, 2]] = side

        margin = n_agents - 2 * attendance  # positive when 1 is the minority, and so wins
        reward = np.int32(margin if linear else np.sign(margin))
        for s in range(1, n_strategies):
            for i in range(n_agents):
                leads[s - 1, i] += reward * (advice[s, i] - advice[0, i])

        if step >= burn_in:
            row, room = step - burn_in, n_agents // 2 - sure
            attendances[row], histories[row], chances[row] = attendance, history, margin > 0
            for i in range(len(wins)):
                wins[i] += sides[i] == (margin > 0)
            if 0 <= room < torn:
                chances[row] = _chance_of_at_most(room, odds[:torn], n_strategies == 2, scratch)
        history = (2 * history + (margin > 0)) & (n_histories - 1)
    return history
