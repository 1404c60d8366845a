"""How is the model that links names to genes trained?"""
