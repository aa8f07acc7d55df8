"""One router for each subject. An endpoint finds, calls the pages' service, and answers."""
