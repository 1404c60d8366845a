"""How is the tagger trained?"""
