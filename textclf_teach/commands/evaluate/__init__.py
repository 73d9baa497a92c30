"""`textclf evaluate`: the whole pipeline on a user's own file, and the report of it."""

import json
import warnings
from pathlib import Path
from typing import Any

from textclf_teach.commands.evaluate import findings, report, run
from textclf_teach.commands.terminal import say
from textclf_teach.data.reader import read


def evaluate(file: Path, html: Path | None, as_json: bool, seed: int, **how_to_read: Any) -> None:
    """Read the file, judge a classifier or the predictions in it, and print the report."""
    if html is not None and (html.suffix.lower() not in (".html", ".htm") or html.is_dir()):
        raise ValueError(f"--html needs the name of a page, such as report.html, not {html}.")
    if html is not None and html.resolve() == file.resolve():
        raise ValueError(f"--html would overwrite {file}. Name another page.")
    if how_to_read["groups"] is not None and how_to_read["predicted"] is not None:
        raise ValueError("--groups shapes the split, and with --predicted nothing is split.")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        reading = read(file, **how_to_read)
        try:
            evaluation = run.evaluate(reading, seed, say)
        except ValueError as error:  # the cause is often in how the file was read
            raise ValueError(" ".join([str(error), *reading.notices])) from None
        found = findings.findings_of(evaluation, seed)
    found.warnings.extend(
        dict.fromkeys(str(w.message) for w in caught if w.category is UserWarning)
    )
    try:
        if html is not None:
            html.parent.mkdir(parents=True, exist_ok=True)
            html.write_text(report.as_html(evaluation, found), encoding="utf-8")
    finally:  # a page that cannot be written should not cost the user the report
        if as_json:
            print(json.dumps(findings.as_json(evaluation, found), indent=2), flush=True)
        else:
            print(report.as_text(evaluation, found), flush=True)
    if html is not None:
        say(f"Wrote {html}.")
