"""Web pages: their prose, their tables, and what an element shows."""
