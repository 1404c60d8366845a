"""Which names are known, and which gene does each stand for?"""
