"""From a solution notebook to what students are handed."""

from textclf_teach.grading.release.handout import release

__all__ = ["release"]
