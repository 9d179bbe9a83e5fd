"""The adapter for users of firmauy-mcp-inspect: its tools, result keys, check names, error prefixes and variables.

Its sentences are English, because clients match on them. Nothing else in `signatures` knows of that program.
"""
