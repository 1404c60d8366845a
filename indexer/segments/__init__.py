"""How are articles and the positions of their words kept in one file?"""
