"""Descent Lab's entry point: `descent-lab` opens the window, and `descent-lab fit` runs without one."""

import os
import sys
from pathlib import Path


def main() -> int:
    # First on the path, so that a student's own model.py in the working folder is harmless.
    sys.path.insert(0, str(Path(__file__).resolve().parent))
    # Our matrices are small or thin. More threads would only take the core that the window paints with.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    import cli

    return cli.run(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
