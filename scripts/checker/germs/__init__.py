"""Germs, and the rules that rest on them: docs/ends.md."""
