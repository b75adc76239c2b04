"""A ReLU classifier's loss as a function of one flat vector, with its first two derivatives."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_softmax

from entropy_games._checks import Array, finite_array, refuse_any, whole_number
from entropy_games._tables import arranged, paired
from entropy_games.networks import mlp, torch


class Classifier:
    """The mean cross-entropy, in nats, of a ReLU network on ``points`` (one to a row).

    ``labels`` numbers the classes from 0. ``hidden`` lists the widths of the hidden layers, and
    ``seed`` draws ``start``, the initial parameters θ, in the order of the network's
    ``parameters()``. Arithmetic is in single precision, as is usual in training, unless ``double``.
    The product of the numbers of points, units and tangents may be at most 200 million.

    >>> Classifier([[0, 1], [1, 0], [1, 1]], labels=[0, 1, 2])
    Classifier(2-64-64-3, 4,547 parameters, 3 points)
    """

    def __init__(
        self,
        points: ArrayLike,
        labels: ArrayLike,
        hidden: Iterable[int] = (64, 64),
        seed: int = 0,
        double: bool = False,
    ) -> None:
        self.points, given, self._columns = paired(points, labels)
        self.labels = _classes(given, 1000)
        if not isinstance(hidden, Iterable):
            raise ValueError(f"hidden is {hidden!r}; give a list of widths, such as [64, 64].")
        widths = [whole_number(f"hidden[{i}]", width, least=1) for i, width in enumerate(hidden)]
        self.sizes = (self.points.shape[1], *widths, max(2, int(self.labels.max()) + 1))
        weights = list(mlp(self.sizes, seed=seed).parameters())
        self.start: Array = torch.nn.utils.parameters_to_vector(weights).detach().double().numpy()
        self._dtype = np.float64 if double else np.float32
        # Where in θ each layer's matrix lies, with its biases as a last column.
        parts = np.split(np.arange(len(self.start)), np.cumsum([one.numel() for one in weights]))
        pairs = zip(parts[:-1:2], parts[1::2], strict=True)
        self._places = [np.c_[weight.reshape(len(bias), -1), bias] for weight, bias in pairs]
        np.empty(2**21)  # once it has freed a large block, the allocator keeps smaller ones

    def __repr__(self) -> str:
        shape = "-".join(map(str, self.sizes))
        return f"Classifier({shape}, {len(self.start):,} parameters, {len(self.points):,} points)"

    def log_probabilities(self, theta: ArrayLike, points: ArrayLike) -> Array:
        """The natural log of each class's probability, with a row for each of ``points``."""
        table = arranged(points, self._columns, self.sizes[0])
        return self._forward(theta, table, 1)[-1].T.astype(float)

    def loss(self, theta: ArrayLike, points: ArrayLike, labels: ArrayLike) -> float:
        """The mean cross-entropy in nats on any labelled points, such as held-out ones."""
        classes = _classes(paired(points, labels)[1], self.sizes[-1])
        return -float(self.log_probabilities(theta, points)[range(len(classes)), classes].mean())

    @np.errstate(all="ignore")  # a run that overflows is reported by descend
    def derivatives(
        self, theta: ArrayLike, tangents: ArrayLike | None = None, gauss_newton: bool = False
    ) -> tuple[float, Array, Array]:
        """The training loss in nats, its gradient, and the Hessian times each row of ``tangents``.

        This is back-propagation with every line differentiated along all the tangents at once
        (Pearlmutter's method). ``gauss_newton`` leaves out the network's own second derivatives,
        which turns the Hessian into the Gauss–Newton matrix.
        """
        size, count = len(self.start), len(self.points)
        rows = np.empty((0, size)) if tangents is None else finite_array("tangents", tangents)
        if (rows := np.atleast_2d(rows)).shape[1:] != (size,):
            raise ValueError(f"tangents has shape {rows.shape}; give rows of length {size}.")
        *signals, logs = self._forward(theta, self.points, len(rows))
        # A unit that is off for every point has no derivatives, so it is left out.
        live = [np.abs(signal).max(axis=1) != 0 for signal in signals]
        live.append(np.ones(len(logs) + 1, bool))
        places = [at[live[i + 1][:-1]][:, live[i]] for i, at in enumerate(self._places)]
        signals = [signal[live[i]] for i, signal in enumerate(signals)]
        weights = [np.asarray(theta).take(at[:, :-1]).astype(self._dtype) for at in places]
        d_layers = [rows.take(at, axis=1).astype(self._dtype) for at in places]
        gates = [np.sign(signal[:-1]) for signal in signals]

        # A name that starts with d_ holds that quantity's derivative along each tangent.
        d_signals = [d_layers[0] @ signals[0]]
        for i in range(1, len(places)):
            d_signals[-1] *= gates[i]
            d_signals.append(d_layers[i] @ signals[i] + weights[i] @ d_signals[-1])
        chances, targets = np.exp(logs), np.arange(len(logs))[:, None] == self.labels
        error, d_error = (chances - targets) / count, chances * d_signals.pop() / count
        d_error -= chances * d_error.sum(axis=1, keepdims=True)
        result = np.zeros((1 + len(rows), size))
        for i in reversed(range(len(places))):
            d_slope = d_error @ signals[i].T
            result[0, places[i]] = error @ signals[i].T
            if i:
                d_error = weights[i].T @ d_error
                if not gauss_newton:
                    d_slope[..., :-1] += error @ d_signals[i - 1].mT
                    d_error += d_layers[i][..., :-1].mT @ error
                error = weights[i].T @ error * gates[i]
                d_error *= gates[i]
            result[1:, places[i]] = d_slope
        return -float(logs[targets].mean()), result[0], result[1:]

    def _forward(self, theta: ArrayLike, points: Array, copies: int) -> list[Array]:
        """Each layer's inputs, over a row of ones, and then the log-probabilities, by column."""
        work = len(points) * sum(self.sizes) * max(copies, 1)
        whole_number("The product of points, units and tangents", work, most=200_000_000)
        if (flat := finite_array("theta", theta)).shape != self.start.shape:
            raise ValueError(f"theta has shape {flat.shape}; give {len(self.start)} numbers.")
        signals: list[Array] = []
        output, ones = points.T.astype(self._dtype), np.ones(len(points), self._dtype)
        for at in self._places:
            signals.append(np.vstack([np.maximum(output, 0) if signals else output, ones]))
            output = flat.take(at).astype(self._dtype) @ signals[-1]
        return [*signals, log_softmax(output, axis=0)]


def _classes(labels: np.ndarray, n_classes: int) -> np.ndarray:
    if labels.ndim != 1:
        raise ValueError(f"labels has shape {labels.shape}; give a table with one point to a row.")
    unknown = ~np.isin(finite_array("labels", labels), range(n_classes))
    refuse_any("labels", labels, unknown, f"number the classes from 0 to {n_classes - 1}")
    return labels.astype(np.int64)
