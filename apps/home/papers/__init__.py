"""Reproducing a source paper: its tables, with our figure beside each of its own."""
