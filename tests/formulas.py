"""Doing a displayed calculation as a reader with a calculator would."""

import math


def evaluated(numbers):
    """Return the value of the middle part of a working, such as "360 / (360 + 30)"."""
    for sign, python in {"×": "*", "−": "-", "²": "**2", "√": "sqrt"}.items():
        numbers = numbers.replace(sign, python)
    return eval(numbers, {"__builtins__": {}, "sqrt": math.sqrt, "ln": math.log})
