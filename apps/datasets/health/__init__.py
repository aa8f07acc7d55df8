"""The check-up that follows every new version, and the page of its findings."""
