"""Readers of evaluation harnesses. Each turns its files into reports, which `assembly` joins."""
