"""What the widgets share: controls above, and one HTML view that is redrawn when they change."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from uuid import uuid4

import ipywidgets as w
from markupsafe import Markup, escape

from textclf_teach.base.display import render
from textclf_teach.base.wording import excerpt


class Explorer(w.VBox):  # type: ignore[misc]
    """A subclass names its template, makes controls with `_control` and supplies `_values`."""

    _template: str

    def __init__(self) -> None:
        super().__init__()
        self._view = w.HTML().add_class("tc-view")
        self._scope = f"tc-{uuid4().hex[:8]}"  # keeps this copy's styles from reaching another's
        self._paused = False
        for name in ("tc-widget", f"tc-{self._template}", self._scope):
            self.add_class(name)

    def _control(self, widget: Any, name: str, action: Callable[[], None] | None = None) -> Any:
        """Return the widget, wired to run the action and redraw. `name` is its CSS class."""

        def changed(_: object) -> None:
            if not self._paused:
                with self._one_change():
                    if action is not None:
                        action()

        if isinstance(widget, w.Button):
            widget.on_click(changed)
        else:
            widget.observe(changed, "value")
        return widget.add_class(f"tc-{name}")

    @contextmanager
    def _one_change(self) -> Iterator[None]:
        """Let several controls change, then redraw once."""
        self._paused = True
        try:
            yield
        finally:
            self._paused = False
        self._redraw()

    def _show(self, *rows: Any) -> None:
        """Lay out rows of controls, given as lists, and any other widgets, above the view."""
        boxes = [w.HBox(row).add_class("tc-row") if isinstance(row, list) else row for row in rows]
        style = w.HTML(render("widgets/style.html")).add_class("tc-style")
        self.children = [style, *boxes, self._view]
        self._redraw()

    def _redraw(self) -> None:
        self._view.value = render(f"widgets/{self._template}.html", **self._values())

    def _values(self) -> dict[str, Any]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: run this cell in JupyterLab to use it>"


def percent_slider(description: str, share: float) -> Any:
    """Return a slider from 0 to 100. It starts on a step, as the browser would move it to one."""
    start = round(100 * share, 1)
    return w.FloatSlider(start, max=100, step=0.1, readout_format=".1f", description=description)


def heading(name: str) -> Markup:
    """Return a class's name as HTML for a narrow column, where it may break after an underscore."""
    text = escape(excerpt(name, 40)).replace("_", Markup("_<wbr>"))
    return Markup('<span title="{}">{}</span>').format(name, text)


def check_kind(value: object, kind: type, example: str) -> None:
    """Raise unless the widget was given the kind of thing that it shows."""
    if not isinstance(value, kind):
        raise TypeError(
            f"This widget needs a {kind.__name__}, such as {example}, not {type(value).__name__}."
        )
