"""`python -m facespace` is the command."""

from facespace.cli.main import main

if __name__ == "__main__":
    main()
