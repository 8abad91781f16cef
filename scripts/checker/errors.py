"""The ways in which a check can end without success."""


class Malformed(Exception):
    """The file breaks a rule of the section "The file" of docs/certificates.md."""


class Rejected(Exception):
    """A proof does not hold, or was not confirmed within the budget."""


class Undecided(Exception):
    """One attempt failed. A smaller box, or another route, may still succeed."""
