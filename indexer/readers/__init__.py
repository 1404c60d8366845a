"""What articles does a file of each format hold?"""
