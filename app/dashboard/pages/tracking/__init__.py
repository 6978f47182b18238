"""Tracked leaderboards: the list at `/tracking`, and each board's history below it."""
