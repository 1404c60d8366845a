"""How does the tagger of Collier and Takeuchi (2004) label words?"""
