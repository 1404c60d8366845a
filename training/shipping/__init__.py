"""How are the tables and models that come with protdex built?"""
