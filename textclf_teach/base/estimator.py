"""What feature extractors and models have in common."""

from dataclasses import dataclass, fields


@dataclass(repr=False, eq=False)
class Estimator:
    """An object whose fields are its settings. What `fit` learns has a name ending in `_`."""

    def __repr__(self) -> str:
        """Return the call that makes this estimator, leaving out settings at their default."""
        settings = [
            f"{field.name}={getattr(value, '__name__', None) or repr(value)}"
            for field in fields(self)
            if (value := getattr(self, field.name)) != field.default
        ]
        return f"{type(self).__name__}({', '.join(settings)})"
