"""Which articles of an index mention a protein?"""
