"""The `submetric` program."""


def main() -> None:
    from submetric_checks.cli.app import app

    app()
