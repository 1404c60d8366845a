"""How do the loops that numpy cannot express run as machine code?"""
