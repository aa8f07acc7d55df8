"""The secrets in invitations, sharing links and API tokens."""

from hashlib import sha256

from django.utils.crypto import get_random_string


def secret_new() -> str:
    """190 random bits, as letters and digits, which no mail or chat program breaks a link at."""
    return get_random_string(32)


def secret_hash(secret: str) -> str:
    """A secret this long cannot be guessed, so its hash need not be slow or salted."""
    return sha256(secret.encode()).hexdigest()
