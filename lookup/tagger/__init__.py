"""Which tokens of a text are a name, judged by a trained model?"""
