"""What does an index keep of its articles' proteins?"""
