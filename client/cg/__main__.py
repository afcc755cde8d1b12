"""`python -m cg`, for where the scripts are not on the path."""

from cg.cli import main

raise SystemExit(main())
