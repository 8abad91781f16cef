"""A checker for the format of docs/certificates.md. It shares no code with kjump."""
