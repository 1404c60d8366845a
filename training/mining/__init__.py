"""Which terms of a corpus are protein names, by the method of Shi and Campagne (2005)?"""
