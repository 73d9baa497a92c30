"""The linear support vector machine: keep each class a margin away from the rest."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import partial

import numpy as np

from textclf_teach.base import checks
from textclf_teach.base.types import Floats, Ints, Matrix
from textclf_teach.models.base import ClassWeight, document_weights
from textclf_teach.models.descent import dot, newton, warn_unfinished
from textclf_teach.models.linear import LinearClassifier, with_bias_column

# A loss takes each document's shortfall, 1 − sign × score, and returns three things for each:
# the loss, its slope and its curvature. A document beyond the margin has 0 for all three.
Loss = Callable[[Floats], tuple[Floats, Floats, Floats]]


def squared_hinge(shortfall: Floats) -> tuple[Floats, Floats, Floats]:
    """Return max(0, shortfall)², with its slope and curvature."""
    inside = np.maximum(0, shortfall)
    return inside**2, 2 * inside, np.where(inside > 0, 2.0, 0.0)


def rounded_hinge(shortfall: Floats, shift: Floats) -> tuple[Floats, Floats, Floats]:
    """Return max(0, shortfall + shift) with its corner rounded, and its slope and curvature."""
    shifted = shortfall + shift
    slope = np.clip(shifted, 0, 1)
    return slope * (shifted - slope / 2), slope, np.where((slope > 0) & (slope < 1), 1.0, 0.0)


@dataclass
class OneClass:
    """One class (sign +1) against the rest (sign −1). `cost` is C × each document's weight."""

    X: Matrix
    signs: Floats
    cost: Floats
    tolerance: float
    max_steps: int

    def shortfall(self, w: Floats) -> Floats:
        """Return how far each document is from being safely on its own side."""
        return np.asarray(1 - self.signs * (self.X @ w))

    def objective(self, loss: Loss, w: Floats) -> tuple[float, Floats]:
        """Return |w|² / 2 + Σ cost × loss, and its gradient."""
        losses, slopes, _ = loss(self.shortfall(w))
        gradient = w - self.X.T @ (self.cost * slopes * self.signs)
        return dot(w, w) / 2 + dot(self.cost, losses), gradient

    def curvature(self, loss: Loss, w: Floats) -> Callable[[Floats], Floats]:
        """Return the objective's curvature. Only documents at the margin bend it: a small share."""
        bend = self.cost * loss(self.shortfall(w))[2]
        near, bend = self.X[bend > 0], bend[bend > 0]
        transposed = near.T
        return lambda v: v + transposed @ (bend * (near @ v))

    def minimize(self, loss: Loss, w: Floats) -> tuple[Floats, list[float]]:
        """Return the best weights for a smooth loss, and the objective at each step."""
        objective, curvature = partial(self.objective, loss), partial(self.curvature, loss)
        return newton(objective, curvature, w, self.tolerance, self.max_steps)

    def minimize_hinge(self, w: Floats) -> tuple[Floats, list[float]]:
        """Return the best weights for max(0, shortfall), whose corner has no slope to follow.

        So minimise a rounded hinge, shift each document's rounding by the slope that it ended on,
        and repeat: the answers close in on the true hinge's (the method of multipliers).
        """
        slopes, curve = np.zeros(len(self.signs)), []
        for _ in range(self.max_steps):
            w, _ = self.minimize(partial(rounded_hinge, shift=slopes), w)
            shortfall = self.shortfall(w)
            _, slopes, _ = rounded_hinge(shortfall, slopes)
            curve.append(dot(w, w) / 2 + dot(self.cost, np.maximum(0, shortfall)))
            pull = self.X.T @ (self.cost * slopes * self.signs)
            floor = dot(self.cost, slopes) - dot(pull, pull) / 2  # no weights can do better
            if curve[-1] - floor <= self.tolerance * curve[-1]:
                return w, curve
        warn_unfinished(self.max_steps)
        return w, curve


@dataclass(repr=False, eq=False)
class LinearSVM(LinearClassifier):
    """One linear score a class, trained to be above +1 on that class and below −1 elsewhere.

    With two classes only the second is trained, and the first always scores 0.
    C: how closely to fit train. A small C keeps the weights small, and so the margin wide.
    loss: "squared_hinge", or "hinge", which takes several times as long.
    class_weight: "balanced", or a dict of how much each class's documents count.
    The scores are not probabilities. `loss_curve_` holds the objective, summed over classes.
    """

    C: float = 1.0
    _: KW_ONLY
    loss: str = "squared_hinge"
    class_weight: ClassWeight = None
    tolerance: float = 1e-3
    max_steps: int = 1000

    def _fit(self, X: Matrix, y: Ints) -> None:
        checks.check_number("C", self.C, 0, exclusive=True)
        checks.check_choice("loss", self.loss, ("squared_hinge", "hinge"))
        checks.check_number("tolerance", self.tolerance, 0)
        checks.check_whole("max_steps", self.max_steps, 1)
        X = with_bias_column(X)
        cost = self.C * document_weights(y, self.classes_, self.class_weight)
        start = np.zeros(X.shape[1])
        start[-1] = -2  # most documents belong to "the rest", so begin with them all safely there
        fits = []
        for k in [1] if len(self.classes_) == 2 else range(len(self.classes_)):
            one = OneClass(X, np.where(y == k, 1.0, -1.0), cost, self.tolerance, self.max_steps)
            hinge = self.loss == "hinge"
            fits.append(one.minimize_hinge(start) if hinge else one.minimize(squared_hinge, start))
        self._keep(np.column_stack([w for w, _ in fits]))
        steps = range(max(len(curve) for _, curve in fits))
        self.loss_curve_ = [sum(curve[min(i, len(curve) - 1)] for _, curve in fits) for i in steps]
