"""Changing a dataset: a person's unsaved steps, and saving them as the next version."""
