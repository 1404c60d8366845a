"""How does text with markup become plain paragraphs in sections?"""
