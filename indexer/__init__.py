"""How does a file become something to search?"""
