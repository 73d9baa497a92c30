"""Running notebooks through nbval, as a student or an instructor would."""

import re
import shutil
import subprocess
import sys


def run_nbval(paths, folder, environment=None):
    """Copy the notebooks to 0.ipynb, 1.ipynb, … in the folder, and return pytest's output."""
    names = [shutil.copy(path, folder / f"{number}.ipynb") for number, path in enumerate(paths)]
    options = ["--nbval-lax", "--nbval-current-env", "--nbval-cell-timeout=600", "-rA"]
    command = [sys.executable, "-m", "pytest", "-p", "no:hypothesispytest", *options, *names]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=False)
    output = (done.stdout + done.stderr).decode(errors="replace")
    assert done.returncode in (0, 1), output
    assert all(f"PASSED {number}.ipynb::Cell 0" in output for number in range(len(paths))), output
    assert "XFAIL" not in output, output
    return output


def failed_cells(paths, folder):
    """Return, for each notebook, the numbers of the code cells that fail."""
    output = run_nbval(paths, folder)
    found = [re.findall(rf"FAILED {n}\.ipynb::Cell (\d+)", output) for n in range(len(paths))]
    return [set(map(int, cells)) for cells in found]
