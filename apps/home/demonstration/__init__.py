"""What a new installation shows first: four real runs on the MNIST sample, then their report."""
