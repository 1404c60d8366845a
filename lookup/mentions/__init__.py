"""Which proteins does an article mention, and where?"""
