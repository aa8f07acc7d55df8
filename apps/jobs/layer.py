"""The channel layer of an embedded installation."""

import time

from channels.layers import InMemoryChannelLayer


class EmbeddedChannelLayer(InMemoryChannelLayer):
    """Channels' own, which looks for expired messages at every receive: quadratic in sockets."""

    _cleaned_at = 0.0

    def _clean_expired(self) -> None:
        if time.monotonic() - self._cleaned_at > self.expiry:
            self._cleaned_at = time.monotonic()
            super()._clean_expired()
