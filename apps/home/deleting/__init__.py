"""Deleting a dataset, an experiment, a model or a report, with all that depends on it."""
