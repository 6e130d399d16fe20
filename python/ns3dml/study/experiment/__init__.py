# SPDX-License-Identifier: GPL-2.0-only
"""`dml reproduce`: several sweeps, with a paper's figures beside ours."""
