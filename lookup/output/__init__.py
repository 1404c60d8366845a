"""How are results written for people and for other programs?"""
