"""`python -m cgd`, which is how clients start the daemon of their own installation."""

from cgd.cli import main

if __name__ == "__main__":
    main()
