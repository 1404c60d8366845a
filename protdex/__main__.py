"""`python -m protdex`, for where the `protdex` command is not on the path."""

from protdex.cli import main

if __name__ == "__main__":
    main()
