"""What have annotators marked in a text?"""
