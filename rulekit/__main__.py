"""Runs the command line as `python -m rulekit`."""

from rulekit.cli.main import main

if __name__ == "__main__":
    main()
