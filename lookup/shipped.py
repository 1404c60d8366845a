"""Where the files that come with protdex are. `protdex train shipped` builds them all."""

from pathlib import Path

DATA = Path(__file__).with_name("data")
DICTIONARY = DATA / "dictionary.zst"
THESAURUS = DATA / "thesaurus.zst"
LEXICON = DATA / "lexicon.zst"
BACKGROUND = DATA / "background.zst"
CONTEXTS = DATA / "contexts.zst"
MODELS = {name: DATA / f"{name}.model" for name in ("protein", "five-class")}
