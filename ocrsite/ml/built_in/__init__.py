"""The models that ship with ocrsite, and how each is made."""
