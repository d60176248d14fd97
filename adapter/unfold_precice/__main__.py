"""`python -m unfold_precice` is the `unfold-precice` command."""

import sys

from .cli import main

sys.exit(main())
