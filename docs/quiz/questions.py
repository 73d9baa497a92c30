"""The questions of quiz.ipynb. This file holds the answers: hand out the released copy."""

from textclf_teach.grading import Misconception, Question, multiple_choice


def my_filter(rng):
    return {"tp": rng.integers(200, 400), "fp": rng.integers(10, 60), "fn": rng.integers(70, 150)}


QUESTIONS = [
    Question(
        "my_scores",
        points=4,
        givens=my_filter,
        solution=lambda tp, fp, fn: (tp / (tp + fp), tp / (tp + fn)),
        tolerance=0.001,
        hints=["Precision is out of what was flagged, and recall is out of the spam."],
        misconceptions=[
            Misconception(
                lambda tp, fp, fn: (tp / (tp + fn), tp / (tp + fp)),
                "Those are the wrong way round. False alarms count against precision.",
            )
        ],
    ),
    multiple_choice(
        "tune_on",
        right="dev",
        feedback={
            "train": "The model is surer of itself on train than it will be on new messages.",
            "dev": "Choices are made on dev, so that the test score stays a fair estimate.",
            "test": "A score that guided a choice is no longer a fair estimate.",
        },
    ),
]
