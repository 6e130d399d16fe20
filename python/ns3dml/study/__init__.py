# SPDX-License-Identifier: GPL-2.0-only
"""One scenario over a grid of settings and seeds, and experiments of several such sweeps."""
