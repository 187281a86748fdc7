"""`python -m olsproof`."""

from olsproof.cli import main

if __name__ == "__main__":
    main()
