"""Pure functions from one dataset to the next. A class is always referred to by its name."""
