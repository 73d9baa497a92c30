"""The course's worked examples. Only counts are stored; every metric is computed from them.

The counts of the mail, disease, face-unlock and router examples are those of Roger Weber's
Multimedia Retrieval course at the University of Basel.
"""

from textclf_teach.metrics.confusion import ConfusionMatrix


def _two_classes(
    positive: str, negative: str, *, tp: int, fp: int, fn: int, tn: int
) -> ConfusionMatrix:
    return ConfusionMatrix([[tp, fn], [fp, tn]], [positive, negative], rows="actual")


university_mail = _two_classes("spam", "ham", tp=360, fp=30, fn=40, tn=570)
never_flags = _two_classes("spam", "ham", tp=0, fp=0, fn=10, tn=990)
rare_disease = _two_classes("sick", "healthy", tp=20, fp=180, fn=10, tn=1820)
face_unlock = _two_classes("owner", "stranger", tp=8820, fp=2, fn=180, tn=998)

three_topics = ConfusionMatrix(
    [[2, 1, 0], [0, 2, 1], [1, 0, 3]], ["sports", "politics", "tech"], rows="actual"
)
one_ignored_class = ConfusionMatrix(
    [[50, 0, 0], [1, 0, 0], [0, 0, 49]], ["sports", "politics", "tech"], rows="actual"
)
intent_router = ConfusionMatrix(
    [[70, 8, 2, 12], [4, 48, 6, 2], [2, 3, 30, 1], [4, 1, 2, 5]],
    ["knowledge_base", "web_search", "calculator", "clarify"],
    rows="predicted",
)
