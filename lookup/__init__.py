"""Using names: dictionaries, look-up, running models and export."""
