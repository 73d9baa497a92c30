"""Two small things that the lessons use to show their work."""

import inspect
import re
import textwrap
from collections.abc import Iterable
from typing import Any

import numpy as np

from textclf_teach.display import Table

DOCTEST = re.compile(r'\n\n *>>> .*?(?=""")', re.DOTALL)


def table(header: Iterable[object], rows: Iterable[Iterable[object]]) -> Table:
    """Return rows as a table that shows itself.

    >>> table(["word", "count"], [("free", 2)])
    word  count
    ----  -----
    free      2
    """
    plain = [
        [cell.item() if isinstance(cell, np.generic) else cell for cell in row] for row in rows
    ]
    return Table([str(name) for name in header], plain)


def show_source(*functions: Any) -> None:
    """Show the real code of library functions in a notebook, without their usage examples."""
    from IPython.display import Markdown, display

    sources = [DOCTEST.sub("", textwrap.dedent(inspect.getsource(each))) for each in functions]
    display(Markdown("```python\n" + "\n\n".join(sources) + "```"))  # type: ignore[no-untyped-call]
