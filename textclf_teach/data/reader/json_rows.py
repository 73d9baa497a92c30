"""JSON and JSON Lines, in the shapes that people and pandas write."""

import json
import re
from collections import Counter
from typing import Any

import numpy as np

from textclf_teach.base.wording import listed
from textclf_teach.data.reader.columns import (
    check_width,
    is_known_name,
    is_label_name,
    n_usual_names,
)
from textclf_teach.data.reader.sheet import Row, Sheet, as_text, one_of

DEEPEST_NESTING = 100
STRING = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?', re.DOTALL)
SPACE = re.compile(r"\s*")


def read_json(text: str, name: str, table: str | None) -> Sheet:
    """Return the rows of one JSON document, or of one document a line."""
    _check_nesting(text, name)
    decoder = json.JSONDecoder(  # numbers stay as they were typed
        parse_int=str, parse_float=str, strict=False, object_pairs_hook=_without_repeats
    )
    documents: list[tuple[int, Any]] = []
    position, line = 0, 1
    while (start := SPACE.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        try:
            document, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise ValueError(
                f"{name} is not valid JSON at line {error.lineno}: {error.msg}."
            ) from None
        line += text.count("\n", position, start)
        documents.append((line, document))
        line, position = line + text.count("\n", start, end), end
    if len(documents) != 1:
        return _sheet(documents, "line", name)
    records, header = _records(documents[0][1], name, table)
    sheet = _sheet(list(enumerate(records, start=1)), "record", name)
    sheet.header = header or sheet.header
    return sheet


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Return a JSON object. Python would let a repeated key overwrite the first one's data."""
    if len(fields := dict(pairs)) < len(pairs):
        repeated = [key for key, n in Counter(key for key, _ in pairs).items() if n > 1]
        raise ValueError(f"A JSON object has the key {listed(repeated, 1)} twice. Keep only one.")
    return fields


def _check_nesting(text: str, name: str) -> None:
    codes = np.frombuffer(STRING.sub("", text).encode("ascii", errors="ignore"), np.uint8)
    steps = np.isin(codes, list(b"[{")).astype(np.int8) - np.isin(codes, list(b"]}"))
    if steps[steps != 0].cumsum().max(initial=0) > DEEPEST_NESTING:
        raise ValueError(f"{name} is nested more than {DEEPEST_NESTING} levels deep.")


def _records(data: Any, name: str, table: str | None) -> tuple[list[Any], list[str] | None]:
    """Return a document's records, and their fields' names if those are given apart."""
    if not isinstance(data, dict):
        return (data if isinstance(data, list) else [data]), None
    if isinstance(data.get("columns"), list) and isinstance(data.get("data"), list):
        return data["data"], [str(column) for column in data["columns"]]
    tables = {
        key: value
        for key, value in data.items()
        if isinstance(value, list) and value and all(isinstance(x, dict | list) for x in value)
    }
    all_lists = all(isinstance(value, list) for value in data.values())
    if all_lists and len(tables) < len(data) and _are_columns(data):
        if len({len(column) for column in data.values()}) > 1:
            raise ValueError(f"The lists in {name} should be columns, but differ in length.")
        return [list(cells) for cells in zip(*data.values(), strict=True)], list(data)
    if tables:
        return tables[one_of(tables, table, list(tables), name)], None
    if all_lists:  # a list of texts for each class
        return [[text, label] for label, texts in data.items() for text in texts], ["text", "label"]
    if all(isinstance(value, dict) for value in data.values()):
        ids = dict.fromkeys(key for column in data.values() for key in column)
        if not (any(map(is_known_name, data)) or all(map(str.isdecimal, ids))):
            return list(data.values()), None  # a record for each id
        check_width(len(data))
        return [[column.get(key) for column in data.values()] for key in ids], list(data)
    if len(data) > 2 and n_usual_names(list(data)) < 2:  # a label for each text
        return [[text, label] for text, label in data.items()], ["text", "label"]
    return [data], None


def _are_columns(lists: dict[str, list[Any]]) -> bool:
    """Return whether these are columns, one of them of labels, and not each class's texts."""
    alike = len({len(cells) for cells in lists.values()}) == 1
    repetitive = any(len(set(map(as_text, cells))) <= len(cells) / 2 for cells in lists.values())
    return any(map(is_label_name, lists)) or (alike and (repetitive or "text" in lists))


def _sheet(records: list[tuple[int, Any]], unit: str, name: str) -> Sheet:
    if all(isinstance(record, list) for _, record in records):
        return Sheet([Row(*record) for record in records], unit=unit)
    flat = []
    for place, record in records:
        if not isinstance(record, dict):
            raise ValueError(
                f'In {name}, {unit} {place} is not an object like {{"text": "…", "label": "…"}}.'
            )
        flat.append((place, _flattened(record)))
    header = list(dict.fromkeys(key for _, fields in flat for key in fields))
    check_width(len(header))
    rows = [Row(place, [fields.get(key) for key in header]) for place, fields in flat]
    return Sheet(rows, header, unit)


def _flattened(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Return nested fields under names such as "meta.label"."""
    fields: dict[str, Any] = {}
    for key, value in record.items():
        name = prefix + key.strip().casefold()
        name = f"{prefix}{key} (2)" if name in fields else name
        fields |= _flattened(value, f"{name}.") if isinstance(value, dict) else {name: value}
    return fields
