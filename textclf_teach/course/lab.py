"""Opening JupyterLab on a course folder."""

import os
import secrets
from pathlib import Path

FIRST_LESSON = "notebooks/00_start_here.ipynb"


def open_lab(folder: Path, port: int, browser: bool) -> None:
    """Serve the folder until Ctrl+C, on loopback and behind a token, whatever Jupyter's config is.

    The server runs in this process, so the token never appears in a command line.
    """
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")  # use the kernel that has this package
    if mirror := os.environ.get("TEXTCLF_DATA"):  # kernels start in other folders
        os.environ["TEXTCLF_DATA"] = str(Path(mirror).expanduser().resolve())
    from jupyterlab.labapp import LabApp

    token, page = secrets.token_hex(24), f"/lab/tree/{FIRST_LESSON}"
    settings = {
        "ServerApp.ip": "127.0.0.1",
        "ServerApp.port": port,
        "ServerApp.root_dir": folder.resolve(),
        "ServerApp.allow_root": True,
        "ServerApp.log_level": "ERROR",
        "ServerApp.open_browser": browser,
        "IdentityProvider.token": token,
        "LabApp.open_browser": browser,
        "LabApp.default_url": page,
        "LabApp.news_url": None,
        "LabApp.extension_manager": "readonly",
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    }
    server = LabApp.initialize_server([f"--{name}={value}" for name, value in settings.items()])
    address = f"http://127.0.0.1:{server.port}{server.base_url.rstrip('/')}{page}?token={token}"
    print(f"\nThe course is at\n\n    {address}\n\nPress Ctrl+C twice to stop.", flush=True)
    server.start()
