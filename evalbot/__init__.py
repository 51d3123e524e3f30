"""The `evalbot` command's way in, under a name that no user's project is likely to have.

Many projects have a `bot`, `models` or `migrations` of their own, and put it on PYTHONPATH.
"""

import os
import sys
from pathlib import Path


def main() -> None:
    home = str(Path(__file__).parents[1])
    sys.path.insert(0, home)
    # Child processes must find the same, and not what lies in the working folder.
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [home, os.environ.get("PYTHONPATH")]))
    os.environ["PYTHONSAFEPATH"] = "1"
    from bot.cli.main import main

    main()
