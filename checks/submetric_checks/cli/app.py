"""The name that an already installed `submetric` script imports."""

from submetric_app.cli.app import app

__all__ = ["app"]
