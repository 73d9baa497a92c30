"""A test set that can be used once."""

from textclf_teach.base.wording import counted
from textclf_teach.data.corpus import Corpus, check_corpus


class SealedTestSet:
    """Holds a test set until `open` is called, and refuses a second call.

    The seal guards against habit, not against intent: nothing stops you keeping what it returns.
    """

    def __init__(self, test: Corpus) -> None:
        check_corpus(test)
        self._test = test
        self.opened = False

    def open(self) -> Corpus:
        """Return the test set. Do this last, when every choice has been made."""
        if self.opened:
            raise RuntimeError(
                "This test set has been used already. Whatever you changed after seeing its score "
                "was chosen with its help, so a second score would be too hopeful. Compare models "
                "on dev, and report the first test score or collect a new test set."
            )
        self.opened = True
        return self._test

    def __len__(self) -> int:
        return len(self._test)

    def __repr__(self) -> str:
        state = "opened" if self.opened else "sealed"
        return f"A test set of {counted(len(self), 'document')}, {state}"
