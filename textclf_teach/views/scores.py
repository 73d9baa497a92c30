"""Curves, intervals and tests, each in a line or a small table."""

from textclf_teach.base.display import Block, Paragraph, Table, blocks_of
from textclf_teach.base.wording import shown, significant
from textclf_teach.metrics.calibration import CalibrationCurve
from textclf_teach.metrics.comparison import McNemar
from textclf_teach.metrics.curves import PrCurve, RocCurve
from textclf_teach.metrics.uncertainty import Interval


@blocks_of.register
def _roc(curve: RocCurve) -> list[Block]:
    return [Paragraph(f"ROC curve of {len(curve.thresholds):,} points: AUC {shown(curve.auc)}")]


@blocks_of.register
def _precision_recall(curve: PrCurve) -> list[Block]:
    summary = f"average precision {shown(curve.average_precision)}"
    return [Paragraph(f"Precision-recall curve of {len(curve.thresholds):,} points: {summary}")]


@blocks_of.register
def _calibration(curve: CalibrationCurve) -> list[Block]:
    columns = (curve.predicted.tolist(), curve.observed.tolist(), curve.documents.tolist())
    header = ["mean probability", "share actually positive", "documents"]
    return [Table(header, list(zip(*columns, strict=True)))]


@blocks_of.register
def _interval(found: Interval) -> list[Block]:
    ends = f"{shown(found.low)} to {shown(found.high)}"
    return [Paragraph(f"{shown(found.estimate)} ({100 * found.confidence:g}% interval: {ends})")]


@blocks_of.register
def _mcnemar(test: McNemar) -> list[Block]:
    counts = f"Only A is right on {test.only_a:,} documents, only B on {test.only_b:,}"
    return [Paragraph(f"{counts}: p = {significant(test.p_value)}")]
