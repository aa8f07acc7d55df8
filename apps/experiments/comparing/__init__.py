"""Runs side by side: the same pages serve an experiment, and any runs picked from the team's."""
