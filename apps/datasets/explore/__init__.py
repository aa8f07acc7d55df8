"""Looking at a version: its gallery, its feature-space plot, its history and its export."""
