# SPDX-License-Identifier: GPL-2.0-only
"""Running one scenario, extending it in Python, and reading what runs have written."""
