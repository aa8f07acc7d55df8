"""From an image file to the characters in it. Nothing here imports PyTorch."""
