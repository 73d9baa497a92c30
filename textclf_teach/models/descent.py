"""Walking downhill on a loss. Both methods are gradient descent with a better-aimed step."""

import warnings
from collections import deque
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from textclf_teach.base.types import Floats

Objective: TypeAlias = Callable[[Floats], tuple[float, Floats]]  # weights -> (loss, gradient)
Curvature: TypeAlias = Callable[[Floats], Floats]  # vector -> second derivatives @ vector

MEMORY = 5


def dot(a: Floats, b: Floats) -> float:
    """Return Σ a × b over arrays of any one shape."""
    # Not np.vdot, whose threads make thousands of small sums ten times slower on a busy computer.
    return float(np.einsum("i,i", a.ravel(), b.ravel()))


def step_downhill(
    objective: Objective, weights: Floats, loss: float, gradient: Floats, direction: Floats
) -> tuple[Floats, float, Floats]:
    """Return the next (weights, loss, gradient), halving the step until the loss really falls."""
    slope = dot(gradient, direction)
    for _ in range(50):
        moved = weights + direction
        new_loss, new_gradient = objective(moved)
        if new_loss <= loss + 1e-4 * slope:
            return moved, new_loss, new_gradient
        direction, slope = direction / 2, slope / 2
    return weights, loss, gradient


def lbfgs(
    objective: Objective, weights: Floats, tolerance: float, max_steps: int
) -> tuple[Floats, list[float]]:
    """Return the best weights and the loss at each step (L-BFGS; Liu and Nocedal, 1989).

    How the gradient changed over the last few steps shows how the loss curves, and the next
    step is corrected for that. It stops when a step gains less than `tolerance` × the loss.
    """
    loss, gradient = objective(weights)
    losses = [loss]
    history: deque[tuple[Floats, Floats, float]] = deque(maxlen=MEMORY)
    for _ in range(max_steps):
        direction = _corrected(-gradient, history)
        moved, loss, new_gradient = step_downhill(objective, weights, loss, gradient, direction)
        step, change = moved - weights, new_gradient - gradient
        weights, gradient = moved, new_gradient
        losses.append(loss)
        if losses[-2] - loss <= tolerance * loss or (bend := dot(step, change)) <= 0:
            return weights, losses
        history.append((step, change, bend))
    warn_unfinished(max_steps)
    return weights, losses


def _corrected(direction: Floats, history: deque[tuple[Floats, Floats, float]]) -> Floats:
    """Return the direction divided by the curvature that the remembered steps imply."""
    if not history:
        return direction
    shares = []
    for step, change, bend in reversed(history):
        shares.append(dot(step, direction) / bend)
        direction -= shares[-1] * change
    _, change, bend = history[-1]
    direction *= bend / dot(change, change)
    for (step, change, bend), share in zip(history, reversed(shares), strict=True):
        direction += (share - dot(change, direction) / bend) * step
    return direction


def newton_direction(curvature: Curvature, gradient: Floats) -> Floats:
    """Return roughly the d for which curvature(d) = −gradient, by conjugate gradients.

    If the loss were exactly a bowl, that one step would land at the bottom.
    """
    direction, residual, heading = np.zeros_like(gradient), -gradient, -gradient
    error = first_error = dot(residual, residual)
    for _ in range(200):
        if error <= 0.01 * first_error:
            break
        bent = curvature(heading)
        distance = error / dot(heading, bent)
        direction += distance * heading
        residual -= distance * bent
        previous_error, error = error, dot(residual, residual)
        heading = residual + error / previous_error * heading
    return direction


def warn_unfinished(max_steps: int) -> None:
    """Say that training was cut short."""
    warnings.warn(
        f"Training stopped at max_steps={max_steps} while the loss was still falling. "
        "Raise max_steps, or lower C.",
        stacklevel=5,
    )
