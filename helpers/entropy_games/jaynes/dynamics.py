"""Steepest ascent of entropy, in turns and in continuous time."""

import contextlib
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from entropy_games._checks import Array, one_of, positive, whole_number
from entropy_games.jaynes._family import Rule, parameters

MAX_TURNS = 1_000_000
MAX_STORED = 100_000_000
_MAX_STEPS = 5_000


class Game(Protocol):
    """Anything with these two methods can be played. They are compared at the start."""

    def entropy(self, theta: ArrayLike, base: float = 2) -> float:
        """S, in bits unless ``base`` says otherwise."""

    def gradient(self, theta: ArrayLike) -> Array:
        """∇S, in nats."""


@dataclass(frozen=True, repr=False, eq=False)
class Trajectory:
    """A game's history: ``parameters[k]`` and ``entropy[k]`` (bits) belong to ``times[k]``.

    ``play`` counts its ``times`` in turns, each of which lasts ``step`` units of game time.
    """

    times: Array
    parameters: Array
    entropy: Array
    step: float = 1.0

    def __repr__(self) -> str:
        return (
            f"Trajectory({len(self.times):,} states, time {self.times[0]:g} to {self.times[-1]:g}, "
            f"entropy {self.entropy[0]:.4g} to {self.entropy[-1]:.4g} bits)"
        )


def play(
    game: Game, start: ArrayLike, turns: int, learning_rate: float | None = None
) -> Trajectory:
    """Take ``turns`` steps (at most a million) of θ ← θ + ``learning_rate`` · ∇S.

    The gradient is in nats, so a unit step up the gradient in bits has rate 1/ln 2. Row k of the
    result is the state after k turns. The rate is 1 by default, and the game is then refused if a
    step overshoots so far that the entropy falls. A rate that you give is always followed.

    >>> from entropy_games.jaynes import LogOdds
    >>> play(LogOdds(), start=[-3], turns=40)
    Trajectory(41 states, time 0 to 40, entropy 0.2754 to 1 bits)
    """
    turns = whole_number("turns", turns, most=MAX_TURNS)
    rate = 1.0 if learning_rate is None else positive("learning_rate", learning_rate)
    states, bits = _room(start, turns + 1), np.empty(turns + 1)
    for turn, theta in zip(range(turns + 1), each_turn(game, states[0], rate), strict=False):
        states[turn], bits[turn] = theta, game.entropy(theta)
        if learning_rate is None and turn and bits[turn] < bits[turn - 1] - 1e-6:
            raise ValueError(
                f"The entropy falls from {bits[turn - 1]:.6g} to {bits[turn]:.6g} bits at turn "
                f"{turn:,}, since a step of 1 overshoots; give a smaller learning_rate."
            )
    return Trajectory(np.arange(turns + 1), states, bits, rate)  # type: ignore[arg-type]


def each_turn(game: Game, theta: Array, rate: float) -> Iterator[Array]:
    """The start, and then the state after each turn, without end."""
    (velocity, settle), turn = _rule(game, theta), 0
    step = velocity(theta)
    while True:
        yield theta
        turn += 1
        try:
            theta = theta + rate * np.asarray(step)
            step = velocity(theta := settle(theta))
        except ValueError as error:
            raise ValueError(
                f"Turn {turn:,} leaves the game's domain, at theta = {theta}; "
                f"play fewer turns, or use a learning_rate below {rate:g}."
            ) from error


def flow(game: Game, start: ArrayLike, times: ArrayLike, method: str = "DOP853") -> Trajectory:
    """Follow dθ/dt = ∇S (nats) from ``start`` at time 0, and report the state at each of ``times``.

    ``method`` names a solver of ``scipy.integrate``. After 5,000 steps, ``"LSODA"`` takes over.
    Name it to save those steps at times beyond about 10⁴, where settled fast modes make the
    equation stiff. A flow that blows up raises ``ValueError``.

    >>> from entropy_games.jaynes import LogOdds, escape_time
    >>> flow(LogOdds(), start=[-9], times=[0, escape_time(-9, -1)]).parameters.round(5)
    array([[-9.],
           [-1.]])
    """
    from scipy import integrate, optimize

    times = parameters(times, name="times")
    if times[0] < 0 or (np.diff(times) < 0).any():
        raise ValueError(f"times is {times}; give times from 0 upwards, in increasing order.")
    one_of("method", method, ("DOP853", "LSODA", "RK45", "Radau", "BDF"))
    states = _room(start, len(times))
    gradient = _rule(game, states[0])[0]

    def velocity(_: float, state: Array) -> Array:
        try:
            return gradient(state)
        except ValueError:
            # A trial step may overshoot the domain. An absurd slope makes the solver shorten it.
            return np.full_like(state, 1e30)

    def jacobian(_: float, state: Array) -> Array:
        # LSODA's own nudges shrink with θ, and at the summit they drown in round-off.
        return np.atleast_2d(optimize.approx_fprime(state, lambda at: velocity(0, at)))

    now, theta, done = 0.0, states[0].copy(), np.searchsorted(times, 0, side="right")
    for name in (method, "LSODA"):
        options = {"rtol": 1e-11, "atol": 1e-13} | ({"jac": jacobian} if name == "LSODA" else {})
        solver = getattr(integrate, name)(velocity, now, theta, times[-1], **options)
        for _ in range(_MAX_STEPS):
            if done == len(times):
                return Trajectory(times, states, np.array([game.entropy(row) for row in states]))
            solver.step()
            if solver.status == "failed" or solver.t == now:
                raise ValueError(
                    f"The flow blows up near t = {solver.t:.7g}, or changes there too fast for "
                    f"floating-point time; end times before that, not at {times[-1]:g}."
                )
            now, theta = solver.t, solver.y
            if (reached := np.searchsorted(times, now, side="right")) > done:
                states[done:reached] = solver.dense_output()(times[done:reached]).T
                done = reached
    raise ValueError(
        f"times ends at {times[-1]:g}, but {2 * _MAX_STEPS:,} steps reached only t = {now:.7g}; "
        "end times sooner."
    )


def _room(start: ArrayLike, count: int) -> Array:
    """An array for ``count`` states, each set to ``start``."""
    theta = parameters(start, name="start")
    whole_number("Parameters × turns or times", count * len(theta), most=MAX_STORED)
    return np.tile(theta, (count, 1))


def _rule(game: Game, start: Array) -> Rule:
    if isinstance(game, type) or not (hasattr(game, "entropy") and hasattr(game, "gradient")):
        raise ValueError(
            f"game is {game!r}; give an object with entropy and gradient methods, as LogOdds()."
        )
    if hasattr(game, "confine"):
        return game.confine(start)
    _check_gradient(game, start)
    return game.gradient, lambda theta: theta


def _check_gradient(game: Game, theta: Array) -> None:
    """Refuse a gradient whose length is clearly not the entropy's slope in its direction."""
    gradient = parameters(game.gradient(theta), size=len(theta), name="game.gradient(start)")
    if not (length := math.hypot(*gradient)):
        return
    slopes, unit = [], gradient / length
    for nudge in (np.abs(theta).max() or 1) * 10.0 ** -np.arange(2, 13):
        with contextlib.suppress(ValueError), np.errstate(all="ignore"):  # outside the domain
            rise = game.entropy(theta + nudge * unit) - game.entropy(theta - nudge * unit)
            slopes.append(rise * math.log(2) / (2 * nudge))
            if abs(slopes[-1] - length) < 0.03 * length:
                return
    # A measured slope counts only if a second size of nudge confirms it.
    for slope, finer in zip(slopes, slopes[1:], strict=False):
        if abs(slope - finer) < 1e-3 * abs(slope):
            raise ValueError(
                f"game.gradient(start) promises a slope of {length:.4g} nats, but along it "
                f"game.entropy has {finer:.4g}; check the gradient's sign and formula, and that it "
                "is in nats while the entropy is in bits."
            )
