"""Checks on what people type."""

import re

ALLOWED_DOMAINS = {"example.com", "example.org"}
BANNED_WORDS = {"spam", "casino"}


def is_valid_email(email):
    return re.fullmatch(r"[^@\s]+@[^@\s]+\.[a-z]+", email) is not None


def is_strong_password(password):
    return len(password) >= 8 and any(char.isdigit() for char in password)


def validate_email_domain(email):
    """Check that the address is at one of the allowed domains."""
    return email.rpartition("@")[2] in ALLOWED_DOMAINS


def contains_banned_word(text):
    return any(word in BANNED_WORDS for word in text.lower().split())
