"""Finding a dataset's faults. `checkup.examine` does it; `findings` is light enough for pages."""
