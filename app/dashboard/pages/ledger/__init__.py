"""Ledgers: where one stands, and the forms that add to it."""
