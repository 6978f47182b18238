"""A new audit: give a table, mark it up, and get a verdict. Or check a claim with no table."""
