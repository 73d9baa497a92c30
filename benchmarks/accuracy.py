"""Accuracy on CLINC150's official split. Settings are chosen on dev, and test is scored once."""

import time

from measure import print_header, print_row

import textclf_teach as tc


def main() -> None:
    clinc = tc.load("clinc150")
    in_scope = clinc[[label != "oos" for label in clinc.labels]]
    both = tc.Joined(
        word=tc.TfIdf(ngrams=(1, 2), sublinear=True, formula="sklearn"),
        character=tc.TfIdf(unit="character", ngrams=(2, 5), sublinear=True, formula="sklearn"),
    )
    set_ups = [
        ("The paper's SVM", clinc, tc.BagOfWords(binary=True), tc.LinearSVM, [1]),
        ("Word and character n-grams, SVM", in_scope, both, tc.LinearSVM, [0.3, 1, 3]),
        ("Encoder", in_scope, tc.SentenceEncoder(), tc.LogisticRegression, [5, 20, 80]),
    ]
    print_header("Set-up", "C", "In-scope accuracy", "Out-of-scope recall", "Time (s)")
    for name, corpus, features, model, choices in set_ups:
        started = time.perf_counter()
        result = tc.train_and_evaluate(corpus, features, model, grid={"C": choices}, progress=False)
        accuracy = 100 * result.test.recall(average="micro", classes=in_scope.classes)
        recall = f"{100 * result.test.recall('oos'):.1f}" if corpus is clinc else ""
        elapsed = f"{time.perf_counter() - started:.0f}"
        print_row(name, result.best_params["C"], f"{accuracy:.2f}", recall, elapsed)
