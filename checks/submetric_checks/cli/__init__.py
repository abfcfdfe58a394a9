"""Where the command was released. It is in `submetric_app.cli`."""
