# SPDX-License-Identifier: GPL-2.0-only
"""The page of one run, with a module for each of its sections."""
