"""Minimisers that look at all the training data in each step, and at all weights as one vector.

Each is a generator of ever better points. It ends when it can find no better one; the caller
decides how many to take.
"""
