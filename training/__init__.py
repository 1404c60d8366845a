"""Learning names: gold data, fitting models, mining the dictionary and evaluation."""
