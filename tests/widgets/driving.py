"""Working a widget without a browser, by the same CSS classes that a browser test uses."""

import re
from html import unescape

import ipywidgets as w

ODD_LABELS = ["$$", "<b>x</b>", "体育", "=1+1"]


def parts(widget):
    yield widget
    for child in getattr(widget, "children", ()):
        yield from parts(child)


def control(widget, name):
    (found,) = [part for part in parts(widget) if f"tc-{name}" in part._dom_classes]
    return found


def put(widget, name, value):
    control(widget, name).value = value


def press(button):
    """Click. `Button.click` would only log an exception, and the test would pass."""
    for callback in button._click_handlers.callbacks:
        callback(button)


def click(widget, name):
    press(control(widget, name))


def view(widget):
    return control(widget, "view").value


def text(widget):
    return " ".join(unescape(re.sub(r"(?s)<style>.*?</style>|<[^>]*>", "", view(widget))).split())


def figures(widget):
    found = re.findall(r'data-figure="([^"]*)"[^>]*>([^<]*)', view(widget))
    return {unescape(name): unescape(value) for name, value in found}


def extremes(part):
    """Return the values that take a control to its limits."""
    if isinstance(part, w.Dropdown):
        return [each[1] if isinstance(each, tuple) else each for each in part.options]
    if isinstance(part, w.SelectionSlider):
        return [part.options[-1][1], part.options[0][1]]
    if isinstance(part, w.Checkbox):
        return [False, True]
    if isinstance(part, w.Text):
        return ["", " ", "word " * 500, *ODD_LABELS]
    return [part.max, part.min] if hasattr(part, "max") else []


def take_to_extremes(widget):
    """Work every control in turn, and yield after each move. Numbers are left at their least."""
    for part in list(parts(widget)):
        if isinstance(part, w.Button):
            press(part)
            yield
        for value in extremes(part):
            if part in parts(widget):  # an earlier move may have replaced it
                part.value = value
                yield
