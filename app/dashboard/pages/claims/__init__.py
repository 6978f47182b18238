"""The list of claims, and each claim's own pages below it."""
