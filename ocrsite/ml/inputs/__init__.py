"""Describing an image as one vector, for the families that are not convolutional."""
