"""How is a whole article written with its mentions?"""
