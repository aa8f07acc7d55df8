from django.dispatch import Signal

tidying = Signal()
"""Sent about once an hour by each web process, for apps that have something to expire."""
