"""The course's corpora by name: their editions and downloads."""

from textclf_teach.data.named.editions import load

__all__ = ["load"]
