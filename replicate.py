"""Run replicheck from a checkout: python replicate.py run specs/fischer.yaml"""

from pathlib import Path

import engine
from engine.cli.app import main

# An installed package holds templates/ and specs/; a checkout keeps them beside engine/.
engine.__path__.append(str(Path(__file__).resolve().parent))

if __name__ == "__main__":
    main()
