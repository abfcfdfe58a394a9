"""Judging another implementation over the protocol of docs/protocol.md."""
