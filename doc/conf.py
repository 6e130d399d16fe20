# SPDX-License-Identifier: GPL-2.0-only
"""Sphinx's settings for `./dml manual`.

The source folder is the checkout's, so that a relative link means what it does on a git host.
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "sphinx"))

project = "dml"
root_doc = "doc/index"
include_patterns = ["*.md", "doc/**.md", "**/README.md"]
exclude_patterns = [".*", "build*", "results"]

extensions = ["myst_parser", "contents_tree", "registry_tables"]
# Headings get the anchors that a git host gives them, and links to those are checked.
myst_heading_anchors = 4
highlight_language = "none"
# Or it would make a dash of an option's two hyphens.
smartquotes = False

html_theme = "furo"
html_title = "dml"
html_copy_source = False
html_show_copyright = False
