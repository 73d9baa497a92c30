"""Timing, memory, synthetic data and table rows, for every section of the benchmark."""

import gc
import time
import tracemalloc
from collections.abc import Callable
from statistics import median

import numpy as np

import textclf_teach as tc

Job = Callable[[], object]


def seconds(job: Job) -> float:
    gc.collect()
    started = time.perf_counter()
    job()
    return time.perf_counter() - started


def interleaved(*jobs: Job) -> list[float]:
    """Return each job's median time. They take turns, so that a busy moment hurts all alike."""
    rounds = [[seconds(job) for job in jobs]]
    while len(rounds) < 3 or (len(rounds) < 15 and np.sum(rounds) < 5):
        rounds.append([seconds(job) for job in jobs])
    return [median(times) for times in zip(*rounds, strict=True)]


def peak_megabytes(job: Job) -> float:
    """Return the most memory that Python and numpy held for the job. C libraries' is not seen."""
    tracemalloc.start()
    job()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


def synthetic_corpus(n: int, n_classes: int = 4) -> tc.Corpus:
    """Return documents of 30 Zipf-distributed tokens, a tenth of which depend on the class."""
    rng = np.random.default_rng(0)
    words = np.array([f"w{number}" for number in range(50_000)], dtype=object)
    y = rng.integers(n_classes, size=n)
    ids = rng.zipf(1.2, size=(n, 30)) + (rng.random((n, 30)) < 0.1) * 1000 * (y[:, None] + 1)
    return tc.Corpus([" ".join(row) for row in words[ids % len(words)]], [f"c{k}" for k in y])


def print_header(*names: str) -> None:
    print_row(*names)
    print_row(*["---"] * len(names))


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
