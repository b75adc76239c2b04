"""Rocke's foraging agent: a daily policy of hunts, judged by a Gaussian food critic.

A policy gives the probability of hunting in each of 24 hours, along its last axis. A hunt yields
a meal with probability ``success``, which is one number or one for each hour. The critic expects
``target`` meals a day, with unit variance. It, ``blur`` and ``drift`` are one number, or one for
each policy or seed. Surprisal and free energy are in nats. A policy that is a tensor gives
tensors, so any of these measures can be a loss for ``train_policies``.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from tqdm import trange

from entropy_games._checks import Array, finite_array, positive, refuse_any, whole_number
from entropy_games.networks import Stack, mlp, one_thread, torch

HOURS = 24
FLOOR = float(np.log(2 * np.pi) / 2)  # the surprisal of a day that is exactly on target


def schedules() -> Array:
    """The 25 policies whose row n hunts for certain in the first n hours, and never otherwise."""
    return np.tri(HOURS + 1, HOURS, -1)


def meal_distribution(policy: Any, success: ArrayLike = 1.0) -> Any:
    """The probabilities of 0, 1, …, 24 meals in a day, along the last axis.

    >>> meal_distribution(schedules()[2], success=0.5)[:4]
    array([0.25, 0.5 , 0.25, 0.  ])
    """
    chances = _chances(policy, success)
    counts = torch.eye(1, HOURS + 1, dtype=torch.float64)[0]
    for chance in chances[..., None].unbind(-2):
        counts = torch.lerp(counts, counts.roll(1, -1), chance)
    return _like(policy, counts)


def expected_surprisal(policy: Any, target: ArrayLike = 3, success: ArrayLike = 1.0) -> Any:
    """The critic's mean surprisal at a day's meals, in nats.

    It is ½ ln 2π + ½ (mean − target)² + ½ variance, for the mean and variance of the meal count.

    >>> print(expected_surprisal(schedules()[[0, 13]], target=3, success=0.2).round(3))
    [5.419 2.039]
    """
    chances = _chances(policy, success)
    wanted = _setting("target", target, HOURS, chances.shape[:-1] or np.shape(target))
    return _like(policy, _surprisal(chances, wanted, sampled=True))


@dataclass(frozen=True, eq=False)
class FreeEnergy:
    """The two parts of an expected free energy, in nats."""

    risk: Any
    ambiguity: Any

    @property
    def total(self) -> Any:
        """Risk plus ambiguity, in nats."""
        return self.risk + self.ambiguity


def expected_free_energy(
    policy: Any, target: ArrayLike = 3, success: ArrayLike = 1.0, blur: ArrayLike = 0.0
) -> FreeEnergy:
    """Risk and ambiguity, in nats, for an agent that senses its meal count with error ``blur``.

    Risk is the KL divergence from the counts that the agent expects to sense to the counts that
    the critic prefers. Ambiguity is the mean entropy of the sensed count, given the true one. Both
    the critic and the error (of standard deviation ``blur``) are Gaussians normalised over 0 to 24.

    >>> print(expected_free_energy(schedules(), success=0.2).total.argmin())
    14
    """
    eaten, counts = torch.as_tensor(meal_distribution(policy, success)), torch.arange(HOURS + 1)
    wanted = _setting("target", target, HOURS, eaten.shape[:-1] or np.shape(target))[..., None]
    # Below a hundredth of a meal, the chance of a miscount is zero in floating point.
    blurs = _setting("blur", blur, np.inf, np.shape(blur) and (wanted.shape[:-1] or np.shape(blur)))
    width = blurs.clamp(min=0.01)[..., None, None]
    senses = (-(((counts - counts[:, None]) / width) ** 2) / 2).softmax(-1)
    sensed = (eaten[..., None, :] @ senses)[..., 0, :]
    # The clamp keeps the gradient finite where a count is impossible.
    logs = sensed.clamp(min=1e-300).log() - (-((counts - wanted) ** 2) / 2).log_softmax(-1)
    risk, ambiguity = sensed * logs, eaten * torch.special.entr(senses).sum(-1)
    return FreeEnergy(_like(policy, risk.sum(-1)), _like(policy, ambiguity.sum(-1)))


@dataclass(frozen=True, repr=False, eq=False)
class Training:
    """Snapshots of learning, indexed by snapshot, then seed, then hour.

    After ``steps[t]`` steps, ``policy[t]`` answers survival prior 1, ``fasting[t]`` answers prior
    0, and ``target[t]`` is the number of meals that each critic wants for prior 1.
    """

    steps: Array
    policy: Array
    fasting: Array
    target: Array
    success: float | Array

    @property
    def meals(self) -> Array:
        """Mean meals a day with survival prior 1, by snapshot and seed."""
        return (self.success * self.policy).sum(axis=-1)

    @property
    def surprisal(self) -> Array:
        """Expected surprisal of a day with survival prior 1, in nats, by snapshot and seed."""
        return _surprisal(self.success * self.policy, self.target, sampled=True)

    def __repr__(self) -> str:
        meals = f"{self.meals[-1].min():.2f} to {self.meals[-1].max():.2f} meals a day"
        return f"Training({self.policy.shape[1]} agents, {self.steps[-1]:,} steps, {meals})"


def train_agents(
    target: ArrayLike = 3,
    success: ArrayLike = 1.0,
    *,
    sampled: bool = False,
    drift: ArrayLike = 0.0,
    steps: int = 10_000,
    learning_rate: float = 0.01,
    seeds: int | Iterable[int] = 10,
) -> Training:
    """Train an agent for each seed, to want ``target`` meals with prior 1 and none with prior 0.

    The loss, in nats, is the surprisal of the mean meal count, or with ``sampled`` the mean
    surprisal of the actual count. At each step the critic moves a fraction ``drift`` of the way
    from its target to what the agent eats. A target that no policy can reach is refused.

    >>> train_agents(target=3, steps=1000, seeds=2)
    Training(2 agents, 1,000 steps, 3.00 to 3.00 meals a day)
    """
    shape = len(seeds := _seeds(seeds)), HOURS
    odds = _setting("success", success, 1, shape)
    goal = _setting("target", target, HOURS, shape[:1])
    if (goal > (most := odds.sum(-1)) + 1e-9).any():
        raise ValueError(f"target is {target!r}, but hunts yield only {most.min():g} meals a day.")
    living, hourly = torch.tensor([1.0, 0.0]), odds[:, None].float()
    wanted = [goal[:, None].float() * living]
    movable = _setting("drift", drift, 1, shape[:1])[:, None].float() * living

    def loss(policies: torch.Tensor) -> torch.Tensor:
        chances, now = hourly * policies, wanted[-1]
        wanted.append(now + movable * (chances.detach().sum(-1) - now) if np.any(drift) else now)
        return _surprisal(chances, now, sampled)

    taken, policies = train_policies(loss, [1, 0], steps, learning_rate, seeds)
    targets = np.array([wanted[step][:, 0].tolist() for step in taken.tolist()])
    given = odds.numpy() if np.ndim(success) else odds[0, 0].item()
    return Training(taken, policies[:, :, 0], policies[:, :, 1], targets, given)


@one_thread()
def train_policies(
    loss: Callable[[torch.Tensor], torch.Tensor],
    inputs: ArrayLike,
    steps: int = 10_000,
    learning_rate: float = 0.01,
    seeds: int | Iterable[int] = 10,
) -> tuple[Array, Array]:
    """Descend any ``loss`` by Adagrad, with a 1-100-100-24 ELU network for each seed.

    ``loss`` takes the policies for the numbers in ``inputs``, as a tensor indexed by seed, input
    and hour. Whatever it returns is summed. ``seeds`` is a list, or a count from 0. The result is
    up to 81 step numbers, evenly spread on a logarithmic scale, and the policies after each.
    Steps × seeds × inputs may be at most 100 million. A learning rate that jams a network, by
    driving its sigmoids to the wrong extreme, is refused.
    """
    steps, seeds = whole_number("steps", steps, least=1, most=1_000_000), _seeds(seeds)
    fed = torch.tensor(finite_array("inputs", inputs).reshape(-1, 1), dtype=torch.float32)
    whole_number("seeds × inputs", len(seeds) * len(fed), 1, min(10**8 // steps, 10**4))
    stack = Stack([mlp([1, 100, 100, HOURS], "elu", seed) for seed in seeds])
    rate, fed = positive("learning_rate", learning_rate), fed.expand(len(seeds), -1, -1)
    # The accumulator starts at TensorFlow's default, which the original used.
    adagrad = torch.optim.Adagrad(stack.parameters, rate, initial_accumulator_value=0.1, fused=True)
    taken, snapshots = np.unique(np.r_[0, np.geomspace(1, steps, 80).round().astype(int)]), []
    for step in trange(steps + 1, delay=2, leave=False):
        (policies := torch.sigmoid(stack(fed))).retain_grad()
        adagrad.zero_grad()
        loss(policies).sum().backward()
        adagrad.step()
        if step in taken:
            snapshots.append(chances := policies.detach().double().numpy())
            slope = np.asarray(policies.grad)
            # What the loss could gain from the policy, and how much of that the sigmoids pass on.
            gain = np.maximum(slope * chances, slope * (chances - 1)).sum(-1)
            passed = (np.abs(slope) * chances * (1 - chances)).sum(-1)
            if not (gain <= 1000 * passed + 0.01).all():
                raise ValueError(f"Training jammed; give a finite loss or lower {learning_rate=}.")
    return taken, np.array(snapshots)


def _surprisal(chances: Any, target: Any, sampled: bool) -> Any:
    """For arrays and tensors alike, so that training descends the formula that is reported."""
    variance = (chances * (1 - chances)).sum(-1) if sampled else 0
    return FLOOR + ((chances.sum(-1) - target) ** 2 + variance) / 2


def _setting(name: str, values: Any, most: float, shape: tuple[int, ...]) -> torch.Tensor:
    """``values`` as a tensor of that ``shape``, if they fit it and are from 0 to ``most``."""
    if isinstance(values, pd.Series) and set(values.index) == set(range(HOURS)):
        values = values.sort_index()
    array = finite_array(name, values.detach() if torch.is_tensor(values) else values)
    refuse_any(name, array, (array < 0) | (array > most), f"give numbers from 0 to {most}")
    try:
        return (values if torch.is_tensor(values) else torch.tensor(array.copy())).expand(shape)
    except RuntimeError:
        raise ValueError(f"{name} has shape {array.shape}; make it fit {tuple(shape)}.") from None


def _chances(policy: Any, success: ArrayLike) -> torch.Tensor:
    if (shape := np.shape(policy))[-1:] != (HOURS,):
        raise ValueError(f"policy has shape {shape}; give one chance for each of 24 hours.")
    return _setting("success", success, 1, shape) * _setting("policy", policy, 1, shape)


def _like(policy: Any, result: torch.Tensor) -> Any:
    return result if torch.is_tensor(policy) else result.numpy()[()]


def _seeds(seeds: int | Iterable[int]) -> list[int]:
    counted = seeds if isinstance(seeds, Iterable) else range(whole_number("seeds", seeds, 1, 1000))
    if not 1 <= len(listed := list(counted)) <= 1000:
        raise ValueError(f"seeds is {seeds!r:.200}; give a count, or a list of 1 to 1,000.")
    return listed
