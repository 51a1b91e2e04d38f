"""`python -m capsight`."""

from capsight.cli.main import main

if __name__ == "__main__":
    main()
