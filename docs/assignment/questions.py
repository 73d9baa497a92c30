"""The questions of homework.ipynb. This file holds the answers: hand out the released copy."""

import numpy as np

from textclf_teach.grading import Misconception, Question, multiple_choice


def matrices(rng):
    yield ([[3, 1], [2, 6]],)
    for size in (2, 2, 3, 3, 4):
        yield (rng.integers(1, 90, (size, size)).tolist(),)
    never_predicted = rng.integers(1, 90, (3, 3))
    never_predicted[:, rng.integers(3)] = 0
    yield (never_predicted.tolist(),)


def diagonal_over_sums(counts, axis):
    return np.diag(counts) / np.maximum(np.sum(counts, axis=axis), 1)


def sizes(rng):
    for _ in range(5):
        yield int(rng.integers(10, 40)), int(rng.integers(2, 9))


def judge_split(answer, n, n_test):
    train, test = answer
    if set(train) & set(test):
        return "Some positions are in both parts."
    if sorted([*train, *test]) != list(range(n)):
        return f"Each position from 0 to {n - 1} must appear once."
    if len(test) != n_test:
        return f"The test part has {len(test)} positions, not {n_test}."
    return None


QUESTIONS = [
    Question(
        "precisions",
        points=4,
        solution=lambda counts: diagonal_over_sums(counts, axis=0),
        inputs=matrices,
        from_scratch=True,
        hints=["Which cells hold everything that was predicted as one class?"],
        misconceptions=[
            Misconception(
                lambda counts: diagonal_over_sums(counts, axis=1),
                "These are the recalls. You divided by the row sums, and rows are actual classes.",
            )
        ],
    ),
    Question(
        "hold_out",
        points=3,
        solution=lambda n, n_test: (range(n_test, n), range(n_test)),
        inputs=sizes,
        judge=judge_split,
        hints=["Put the positions in one list, and cut it in two."],
        misconceptions=[
            Misconception(
                lambda n, n_test: (range(n), range(n_test)),
                "The test positions are still in the training part, so the model would see them.",
            )
        ],
    ),
    Question(
        "spam_recall",
        points=2,
        solution=36 / 48,
        tolerance=0.001,
        hints=["Recall is a share of the messages that really are spam."],
        misconceptions=[
            Misconception(36 / 40, "That is the precision: you divided by the flagged messages.")
        ],
    ),
    multiple_choice(
        "tune_on",
        right="b",
        feedback={
            "a": "The training set favours whichever setting memorises it best.",
            "b": "Choices are made on dev, so that the test score stays a fair estimate.",
            "c": "A score that guided a choice is no longer a fair estimate.",
        },
    ),
]
