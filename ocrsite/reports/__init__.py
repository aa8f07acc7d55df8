"""A robustness report as people see it, the same on the site and in a file. It needs no database.

`page` and `point` give the contexts of the templates in `templates/robustness/report/`.
"""
