"""Readers of search logs, which give k: tuners, trackers, competitions and training histories."""
