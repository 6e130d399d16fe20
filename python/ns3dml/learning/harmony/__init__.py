# SPDX-License-Identifier: GPL-2.0-only
"""`dml train harmony`: our reconstruction of Harmony's learner."""
