"""Kill `protdex index` at random moments, and check the index after each. `python crashes.py [KILLS]`"""

import random
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))
import crashing

if __name__ == "__main__":
    kills = int(sys.argv[1]) if sys.argv[1:] else 100
    with tempfile.TemporaryDirectory() as folder:
        cut_short = crashing.survive(Path(folder), random.Random(0), kills, articles=200, within=0.3)
    print(f"{kills} kills, {cut_short} of them before the run's end: no index unreadable, no article lost or doubled")
