"""Generated writing and photos of it, to train the built-in models on and to test with."""
