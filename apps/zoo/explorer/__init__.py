"""The explorer: a neocognitron's planes, following a character that the user distorts."""
