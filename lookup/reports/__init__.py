"""What does an index have on each gene of a list?"""
