"""How Sphinx builds the manual. `make docs` runs it."""

import sys
from importlib.metadata import version as installed_version
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "_ext"))

project = html_title = "submetric"
release = installed_version("submetric")
extensions = [
    "myst_parser",
    "sphinx.ext.autodoc",
    "sphinx.ext.linkcode",
    "sphinx.ext.mathjax",
    "sphinx-mathjax-offline",
    "sphinx_copybutton",
    "manual.extension",
]
default_role = "literal"
smartquotes = False
myst_heading_anchors = 3
add_module_names = False
autodoc_preserve_defaults = True
autodoc_member_order = "bysource"
autodoc_typehints = "none"  # expanded aliases are unreadable, and the source is a click away
toc_object_entries_show_parents = "hide"
copybutton_prompt_text = r">>> |\.\.\.(?: |$)|\$ "  # only what follows a prompt is copied
copybutton_prompt_is_regexp = True

html_theme = "furo"
html_static_path = ["_static"]
html_css_files = ["manual.css"]
html_copy_source = html_show_copyright = False
html_show_search_summary = False  # a browser will not fetch summaries from local files
