"""`python -m ocrsite`, by which the server starts its own workers."""

from ocrsite.cli import main

main()
