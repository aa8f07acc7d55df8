"""An app of jobs that misbehave, for real workers to run."""
