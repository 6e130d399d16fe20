# SPDX-License-Identifier: GPL-2.0-only
"""What ns-3's test.py runs: each example, whether to run it, and whether also under valgrind."""

cpp_examples = [
    ("dml-collective-table", "True", "False"),
    ("dml-command list", "True", "False"),
    ("dml-competing-jobs", "True", "True"),
    ("dml-flash", "True", "False"),
    ("dml-harmony", "True", "False"),
    ("dml-jafc", "True", "False"),
    ("dml-jointps", "True", "False"),
    ("dml-large-model", "True", "False"),
    ("dml-oasis", "True", "False"),
    ("dml-online-arrivals", "True", "False"),
    ("dml-parameter-server", "True", "False"),
    ("dml-shared-fabric", "True", "False"),
    ("dml-tcp-own-network", "True", "False"),
]

python_examples = []
