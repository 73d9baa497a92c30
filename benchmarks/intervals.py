"""How often the interval for macro-F1 holds the true value, and its time by number of classes."""

import warnings
from functools import partial

import numpy as np
from measure import interleaved, print_header, print_row

import textclf_teach as tc

TRUE_F1, TEST_SETS = 0.8, 200


def matrix_of(actual: np.ndarray, n_classes: int, rng: np.random.Generator) -> tc.ConfusionMatrix:
    wrong = (actual + rng.integers(1, n_classes, len(actual))) % n_classes
    predicted = np.where(rng.random(len(actual)) < TRUE_F1, actual, wrong)
    return tc.ConfusionMatrix.from_labels(actual, predicted)


def coverage(n_classes: int, n: int, equal_sizes: bool) -> str:
    rng, covered = np.random.default_rng(1), 0
    for seed in range(TEST_SETS):
        actual = np.arange(n) % n_classes if equal_sizes else rng.integers(n_classes, size=n)
        cm = matrix_of(actual, n_classes, rng)
        covered += TRUE_F1 in tc.bootstrap_interval(cm, resamples=200, seed=seed)
    return f"{covered / TEST_SETS:.2f}"


def main() -> None:
    warnings.simplefilter("ignore", UserWarning)
    print_header("Classes", "Documents", "Classes of equal size", "Classes drawn at random")
    for n_classes, n in [(4, 200), (50, 200), (500, 5000)]:
        print_row(n_classes, f"{n:,}", coverage(n_classes, n, True), coverage(n_classes, n, False))
    rng = np.random.default_rng(0)
    matrices = [matrix_of(rng.integers(k, size=20_000), k, rng) for k in (100, 1000)]
    few, many = interleaved(*(partial(tc.bootstrap_interval, cm) for cm in matrices))
    print(f"\nOn 20,000 documents: {few:.1f} s with 100 classes, and {many:.1f} s with 1,000.")
