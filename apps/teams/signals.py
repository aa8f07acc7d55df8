"""How the apps above `teams` take part in what happens here. Both send `team` and `user`."""

from django.dispatch import Signal

team_created = Signal()
first_account_created = Signal()
