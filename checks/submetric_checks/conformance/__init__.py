"""Judging another implementation over the protocol of docs/reference/protocol.md.

Everything about one task is in its module in `tasks`. The other modules work for any `Task`.
"""
