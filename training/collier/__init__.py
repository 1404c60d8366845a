"""How is the tagger of Collier and Takeuchi (2004) trained, and do their findings hold?"""
