#!/usr/bin/env python
"""Django's commands. An installed ocrsite has them as `ocrsite manage`."""

import sys

from ocrsite.startup import manage

if __name__ == "__main__":
    manage(sys.argv[1:])
