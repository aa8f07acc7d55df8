"""From an upload or the catalogue, through a preview, to a dataset."""
