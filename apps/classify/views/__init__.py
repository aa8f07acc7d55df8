"""The pages that read photos."""
