"""Checks on what people type."""

import re


def is_valid_email(email):
    return re.fullmatch(r"[^@\s]+@[^@\s]+\.[a-z]+", email) is not None


def is_strong_password(password):
    return len(password) >= 8 and any(char.isdigit() for char in password)
