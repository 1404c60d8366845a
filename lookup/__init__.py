"""How are protein names found in articles, and articles by protein name?"""
