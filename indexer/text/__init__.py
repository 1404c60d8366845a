"""Where are the sentences, words and tokens of a text?"""
