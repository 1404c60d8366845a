"""How good are some predictions, a model or a catalog?"""
