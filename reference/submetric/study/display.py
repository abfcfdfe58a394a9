"""Showing a result in a notebook."""


class ShownInNotebooks:
    """Words and plots belong to the app. It is loaded only when a notebook asks to show this."""

    def _repr_html_(self) -> str:
        from submetric_app.reports.notebook import as_html

        return as_html(self)
