"""`python -m bozza`."""

from bozza.cli.app import main

main()
