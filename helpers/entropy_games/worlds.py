"""Synthetic two-class worlds, networks that learn them or your own data, and Q127-A's tension.

Every entropy, divergence and likelihood here is in bits. Log-odds are natural logarithms.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import logit, ndtr
from tqdm import trange

from entropy_games._checks import Array, generator, number, positive, refuse_any, whole_number
from entropy_games._tables import arranged, paired
from entropy_games.information import entropy, kl_divergence
from entropy_games.networks import Stack, mlp, one_thread, torch

_SPREAD = np.sqrt(0.5)  # of each blob, along each axis


@dataclass(frozen=True, repr=False, eq=False)
class Sample:
    """``points``, of shape (n, features), and their ``labels``, which are integers or text.

    Any leading axes count separate batches, which are scored separately. A DataFrame's columns are
    matched by name. Training rescales the points, unless they are ``standard``, as a World's are.
    """

    points: Any
    labels: Any
    standard: bool = False
    columns: list = field(init=False)

    def __post_init__(self) -> None:
        points, labels, columns = paired(self.points, self.labels)
        vars(self).update(points=points, labels=labels, columns=columns)

    def __repr__(self) -> str:
        return f"Sample({self.labels.size:,} points, {self.points.shape[-1]} features)"

    @property
    def table(self) -> Any:
        """The points, as a DataFrame if they came as one."""
        return pd.DataFrame(self.points, columns=self.columns) if self.columns else self.points


@dataclass(frozen=True)
class World:
    """Two Gaussian blobs of variance ½, centred at (± ``offset``, 0), with unreliable labels.

    A point comes from the right-hand blob, class 1, with probability ``prior``. Its label is then
    flipped with probability ``flip``. A world also serves as the ideal model of itself. It
    gives at most 20 million points at a time.

    >>> world = World(prior=0.9)
    >>> print(f"{world.bayes_accuracy:.4f}, {world.bayes_cross_entropy:.4f} bits")
    0.9610, 0.1486 bits
    """

    prior: float = 0.5
    flip: float = 0.0
    offset: float = 1.0

    def __post_init__(self) -> None:
        for name, least, most in [("prior", 0, 1), ("flip", 0, 1), ("offset", 0.01, 5)]:
            object.__setattr__(self, name, number(name, getattr(self, name), least, most))

    @property
    def label_entropy(self) -> float:
        """Entropy of a label whose point is unseen, in bits."""
        return float(entropy(_coin(self.flip + (1 - 2 * self.flip) * self.prior)))

    @property
    def noise_entropy(self) -> float:
        """Entropy of a label whose blob is known, in bits."""
        return float(entropy(_coin(self.flip)))

    @property
    def bayes_accuracy(self) -> float:
        """The greatest fraction of labels that any model can expect to get right."""
        boundary = -logit(self.prior) / (4 * self.offset)
        right = ndtr((self.offset + np.array([boundary, -boundary])) / _SPREAD)
        noise = min(self.flip, 1 - self.flip)
        return float(noise + (1 - 2 * noise) * (_coin(self.prior) @ right))

    @property
    def bayes_cross_entropy(self) -> float:
        """The least cross-entropy that any model can expect, in bits a label."""
        return float(exact_score(self, self).cross_entropy)

    def sample(self, size: int, seed: Any = 0, batches: int | None = None) -> Sample:
        """``size`` points, or ``batches`` rows of them. ``seed`` is an integer or a Generator."""
        rows = () if batches is None else (whole_number("batches", batches, least=1),)
        shape = (*rows, whole_number("size", size, least=1))
        whole_number("The number of points", int(size) * int(batches or 1), most=20_000_000)
        seed = seed if isinstance(seed, np.random.Generator) else generator(seed)
        classes = seed.random(shape) < self.prior
        points = seed.normal(0, _SPREAD, (*shape, 2))
        points[..., 0] += np.where(classes, self.offset, -self.offset)
        return Sample(points, classes ^ (seed.random(shape) < self.flip), standard=True)

    def log_odds(self, points: ArrayLike) -> Array:
        """The true log-odds of label 1 at each point, in nats."""
        zero, one = self._log_joint(arranged(points, [], 2)[..., 0])
        return one - zero

    def log_likelihood(self, sample: Sample) -> float | Array:
        """Log-density of a batch's points and labels together, in bits."""
        x, y = np.moveaxis(arranged(sample.points, [], 2), -1, 0)
        nats = np.choose(_indicators(sample, (0, 1))[1], self._log_joint(x)) - y**2 - np.log(np.pi)
        return nats.sum(axis=-1) / np.log(2)

    def _log_joint(self, x: Array) -> tuple[Array, Array]:
        """ln p(x, label) + ½ ln π for labels 0 and 1, where x is the horizontal coordinate."""
        with np.errstate(divide="ignore"):
            (left, right), (kept, flipped) = np.log(_coin([self.prior, self.flip]))
        left, right = left - (x + self.offset) ** 2, right - (x - self.offset) ** 2
        zero = np.logaddexp(left + kept, right + flipped)
        return zero, np.logaddexp(left + flipped, right + kept)


@dataclass(frozen=True, eq=False)
class Classifier:
    """A trained ``network``, its training data's ``label_entropy`` in bits, and its ``classes``."""

    network: torch.nn.Sequential = field(repr=False)
    label_entropy: float
    classes: tuple = (0, 1)
    _columns: list = field(default_factory=list, repr=False)
    _units: tuple = field(default=(slice(None), 0.0, 1.0), repr=False)  # order, origin and scale

    @one_thread()
    def log_odds(self, points: ArrayLike) -> Array:
        """At each point, the log-odds in nats of each later class against the first.

        With more than two classes, they lie along a last axis.
        """
        with torch.no_grad():
            return self.network(self._inputs(points)).squeeze(-1).double().numpy()

    def _inputs(self, points: ArrayLike) -> torch.Tensor:
        table = arranged(points, self._columns, next(self.network.parameters()).shape[1])
        order, origin, scale = self._units
        return torch.from_numpy(((table - origin) / scale)[..., order].astype(np.float32))


@dataclass(frozen=True, eq=False)
class Score:
    """How a model fares: its ``accuracy``, and three measures in bits, one of each for a batch.

    ``cross_entropy`` is the mean surprise at a label. ``kl`` is KL(p‖q) for the labels' frequencies
    p and the mean prediction q. ``entropy_gap`` is ΔH, the distance between the label entropies of
    the test data and of the model's training data.
    """

    accuracy: float | Array
    cross_entropy: float | Array
    kl: float | Array
    entropy_gap: float | Array
    n_classes: int = 2

    def tension(
        self, cross_entropy: float = 0.4, kl: float = 0.4, entropy_gap: float = 0.2
    ) -> float | Array:
        """T, a weighted sum of min(cross-entropy/1.5, 1), min(KL, 1) and ΔH, with no unit.

        The arguments are the three weights, and a zero leaves its term out. Each measure is first
        divided by log₂ of the number of classes, which is this book's own extension.
        """
        most = np.log2(self.n_classes)
        return (
            number("cross_entropy", cross_entropy, 0) * np.fmin(self.cross_entropy / most / 1.5, 1)
            + number("kl", kl, 0) * np.fmin(self.kl / most, 1)
            + number("entropy_gap", entropy_gap, 0) * self.entropy_gap / most
        )

    @property
    def correct(self) -> Any:
        """Whether the accuracy is at least 0.8 and the divergence at most 0.05 bits."""
        return (self.accuracy >= 0.8) & (self.kl <= 0.05)


def score(model: Classifier | World, sample: Sample, epsilon: float = 0) -> Score:
    """Score ``model`` on each batch of ``sample``, in bits.

    ``epsilon`` is added to each probability in the cross-entropy. The original adds 10⁻⁸.

    >>> print(f"{score(World(), World(prior=0.9).sample(100_000)).tension():.2f}")
    0.20
    """
    labels = _indicators(sample, getattr(model, "classes", (0, 1)))
    return _score(model, sample.table, labels / labels.shape[-1], number("epsilon", epsilon, 0, 1))


def alarm_level(
    model: Any, held_out: Sample, size: int, false_alarms: float = 0.05, seed: int = 0
) -> float:
    """The tension that a share ``false_alarms`` of batches of ``size`` pass, in an unchanged world.

    ``held_out`` is at least ``size`` independent points from that world, none used in training.
    Each trial batch is resampled twice, to allow for the luck of ``held_out`` as well as its own.
    Size × classes / ``false_alarms`` may be at most 400,000.
    """
    rounds = round(50 / number("false_alarms", false_alarms, 0.001, 0.5))
    labels = _indicators(held_out, getattr(model, "classes", (0, 1)))
    n, labels = labels[0].size, labels.reshape(len(labels), -1)
    size = whole_number("size", size, least=1, most=min(n, 20_000_000 // (rounds * len(labels))))
    picks = (rng := generator(seed)).integers(n, size=(rounds, size))
    picks += n * np.arange(rounds)[:, None]
    rows = rng.integers(n, size=picks.size)[np.unique(picks, return_inverse=True)[1]]
    tensions = _score(model, held_out.table, labels[:, rows] / size, rows=rows).tension()
    return float(np.quantile(tensions, 1 - false_alarms, method="higher"))


def exact_score(believed: World, actual: World) -> Score:
    """The score, in bits, of the ideal model of one world on endless data from another.

    The integrals are sums over a fine grid, good to about four decimal places.

    >>> print(f"{exact_score(World(), World(flip=0.2)).cross_entropy:.4f}")
    1.4327
    """
    for name, world in [("believed", believed), ("actual", actual)]:
        if not isinstance(world, World):
            raise ValueError(f"{name} is {world!r}; give a World, or use score on a sample.")
    x = np.linspace(-1, 1, 40_000) * (actual.offset + 4)
    joint = np.exp(actual._log_joint(x))
    return _score(believed, np.stack([x, 0 * x], axis=-1), joint / joint.sum())


@one_thread()
def train(
    samples: Sequence[Sample],
    epochs: int = 300,
    learning_rate: float = 0.01,
    batch_size: int = 64,
    seed: int = 0,
) -> list[Classifier]:
    """A network with two layers of 16 ReLUs for each of ``samples``, fitted by Adam.

    Each knows the classes of all the samples, up to 100, and has its own sample's means and
    deviations as units. Network i takes its weights and its order of examples from ``seed + i``.
    Points × epochs may be at most 10¹⁰.
    """
    listed = list(samples) if isinstance(samples, Sequence) else []
    if {one.labels.ndim if isinstance(one, Sample) else 0 for one in listed} != {1}:
        raise ValueError(f"samples is {samples!r:.200}; give a list of Samples, without batches.")
    found = np.unique(np.concatenate([one.labels for one in listed])).tolist()
    classes = (0, 1) if set(found) <= {0, 1} else tuple(found)
    whole_number("The number of classes among the labels", len(classes), least=2, most=100)
    # Rounding merges measurements that were given as labels, and folding merges two spellings.
    if len({c.strip().casefold() if isinstance(c, str) else round(c) for c in found}) < len(found):
        raise ValueError(f"labels holds {found!r:.200}; give each class one integer or spelling.")
    whole_number("epochs", epochs, most=10**10 // sum(one.labels.size for one in listed))
    rate, size = positive("learning_rate", learning_rate), whole_number("batch_size", batch_size, 1)
    models: list[Classifier] = []
    groups: dict[tuple, list] = {}
    for own, one in enumerate(listed, whole_number("seed", seed)):
        order = np.argsort(np.array(one.columns, str)) if one.columns else slice(None)
        scale = np.where(np.ptp(one.points, axis=0) > 0, one.points.std(axis=0), np.inf)
        units = (order, 0, 1) if one.standard else (order, one.points.mean(axis=0), scale)
        network = mlp([one.points.shape[1], 16, 16, len(classes) - 1], seed=own)
        labels = _indicators(one, classes)
        bits = float(entropy(labels.mean(axis=1)))
        models.append(Classifier(network, bits, classes, one.columns, units))
        data = torch.hstack([models[-1]._inputs(one.points), torch.from_numpy(labels[1:].T)])
        groups.setdefault(data.shape, []).append((network, data, np.random.default_rng(own)))
    for group in groups.values():  # samples of one shape are learnt side by side, for speed
        networks, tables, shufflers = zip(*group, strict=True)
        stack, data, rows = Stack(networks), torch.stack(tables), torch.arange(len(group))[:, None]
        adam = torch.optim.Adam(stack.parameters, rate, fused=True)
        for _ in trange(epochs, delay=2, leave=False):
            shuffled = data[rows, np.array([rng.permutation(data.shape[1]) for rng in shufflers])]
            for batch in shuffled.split(size, dim=1):
                inputs, targets = batch.tensor_split([1 - len(classes)], dim=2)
                odds = stack(inputs)
                # The gradient of the cross-entropy in the log-odds is the chances less the labels.
                chances = torch.nn.functional.pad(odds.detach().mT, (0, 0, 1, 0)).softmax(1)[:, 1:]
                adam.zero_grad()
                odds.backward((chances.mT - targets) / batch.shape[1])
                adam.step()
        if not all(weights.isfinite().all() for weights in stack.parameters):
            raise ValueError(f"Training diverged; lower {learning_rate=}.")
    return models


def _indicators(sample: Sample, classes: tuple) -> np.ndarray:
    """For each class, along a first axis, which points have that label."""
    if not isinstance(sample, Sample):
        raise ValueError(f"sample is {sample!r:.200}; give a Sample, or use exact_score.")
    labels = np.array([sample.labels == one for one in classes])
    refuse_any("labels", sample.labels, ~labels.any(axis=0), f"choose from {classes}")
    return labels


@np.errstate(divide="ignore", invalid="ignore")
def _score(model: Any, points: Any, joint: Array, epsilon: float = 0, rows: Any = None) -> Score:
    """``joint[y, ..., i]`` is the chance of meeting point i (or ``rows[..., i]``) with label y."""
    odds = model.log_odds(points).reshape(-1, len(joint) - 1).T
    odds = np.vstack([np.zeros(odds.shape[1]), odds])
    logs = np.fmin(odds - np.logaddexp.reduce(odds), 0)  # fmin reads ∞ − ∞ as certainty
    logs = logs.reshape(joint.shape) if rows is None else logs[:, rows]
    chances, labels = np.exp(logs), np.moveaxis(joint.sum(axis=-1), 0, -1)
    surprise = -np.where(joint > 0, np.log(chances + epsilon) if epsilon else logs, 0) / np.log(2)
    return Score(
        accuracy=np.take_along_axis(joint, logs.argmax(axis=0)[None], 0)[0].sum(-1).round(12),
        cross_entropy=(joint * surprise).sum(axis=(0, -1)),
        kl=kl_divergence(labels, np.moveaxis((joint.sum(axis=0) * chances).sum(axis=-1), 0, -1)),
        entropy_gap=np.abs(entropy(labels) - model.label_entropy),
        n_classes=len(joint),
    )


def _coin(chance: ArrayLike) -> Array:
    return np.stack([1 - np.asarray(chance), np.asarray(chance)], axis=-1)
