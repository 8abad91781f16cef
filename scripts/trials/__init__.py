"""What scripts/crosscheck.py asks kjump, and how it judges the answers."""
