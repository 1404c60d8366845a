"""Which gene does a name mean in its article, if it is a protein at all?"""
