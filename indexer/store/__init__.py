"""Which segments make up an index, and how does it change?"""
