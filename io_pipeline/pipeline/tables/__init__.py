"""The declarations. A builder reads its inputs, calls the layers below, and writes one cell.

Builders import their heavy libraries late, so that asking what is stale costs next to nothing.
"""
