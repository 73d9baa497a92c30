"""What importing the package costs, and which of its parts may import which."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import textclf_teach as tc

ROOT = Path(tc.__file__).parent
STAGES = ["features", "splitting", "models", "metrics"]
GROUND = ["display", "inputs", "estimator", "data"]
ABOVE_THE_STAGES = ["validation", "result", "pipeline", "examples"]


def imports_of(part):
    """Return the modules that a file or folder imports, wherever in it the import stands."""
    found = set()
    for file in list((ROOT / part).rglob("*.py")) or [ROOT / f"{part}.py"]:
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                found |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{file} has a relative import"
                found |= {f"{node.module}.{alias.name}" for alias in node.names}
    return found


@pytest.mark.parametrize(
    ("part", "allowed"),
    [(part, GROUND[:n]) for n, part in enumerate(GROUND)]
    + [(stage, GROUND) for stage in STAGES]
    + [(part, GROUND + STAGES + ABOVE_THE_STAGES[:n]) for n, part in enumerate(ABOVE_THE_STAGES)],
)
def test_a_part_imports_only_the_layers_under_it(part, allowed):
    ours = {name.split(".")[1] for name in imports_of(part) if name.startswith("textclf_teach.")}
    assert ours <= {part, *allowed}


@pytest.mark.parametrize("part", STAGES + ABOVE_THE_STAGES)
def test_the_core_is_from_scratch(part):
    allowed = ("textclf_teach", "numpy", "scipy.sparse", "regex")
    allowed += ("huggingface_hub", "onnxruntime", "tokenizers") * (part == "features")
    outside = [n for n in imports_of(part) if n.split(".")[0] not in sys.stdlib_module_names]
    assert [name for name in outside if not name.startswith(allowed) or "linalg" in name] == []


def test_importing_and_training_load_nothing_heavy():
    code = (
        "import sys, textclf_teach as tc;"
        "repr(tc.train_and_evaluate(tc.load('sms', 'practice'), tc.TfIdf(), tc.NaiveBayes));"
        "print(*sys.modules)"
    )
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    heavy = ("matplotlib", "ipy", "IPython", "jupyter", "nb", "sklearn", "pandas", "onnxruntime")
    assert "textclf_teach.pipeline" in run.stdout.split()
    assert [name for name in run.stdout.split() if name.startswith(heavy)] == []


def test_the_public_names():
    assert [name for name in tc.__all__ if not getattr(tc, name).__doc__] == []
    assert tc.plots.__name__ == "textclf_teach.plots"
    with pytest.raises(AttributeError, match="Tfidf"):
        _ = tc.Tfidf
