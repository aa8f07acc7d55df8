from django.dispatch import Signal

run_finished = Signal()
"""Sent by the worker with `run`, inside the transaction that stores its results."""
