"""How are names and models learnt, and how good are they?"""
