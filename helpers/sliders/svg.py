"""Moved to helpers.drawing."""

import sys

from helpers.drawing import svg

sys.modules[__name__] = svg
