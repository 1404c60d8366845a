"""In which ways can one name be written?"""
