# === ANCHOR: AUTH_START ===
import hashlib
import hmac
import os

import config
from api.users import find_user_by_email, insert_user

failed_attempts = {}


# === ANCHOR: AUTH_HASH_PASSWORD_START ===
def hash_password(password, salt):
    return hashlib.pbkdf2_hmac("sha256", password.encode(), salt, 100_000)
# === ANCHOR: AUTH_HASH_PASSWORD_END ===


# === ANCHOR: AUTH_REGISTER_USER_START ===
def register_user(name, email, password):
    """Return the new user's ID, or None if the address has an account."""
    if find_user_by_email(email):
        return None
    salt = os.urandom(16)
    return insert_user(name, email, salt, hash_password(password, salt))
# === ANCHOR: AUTH_REGISTER_USER_END ===


# === ANCHOR: AUTH_LOGIN_USER_START ===
def login_user(email, password):
    """Return the user, or None for wrong credentials or a locked account."""
    attempts = failed_attempts.get(email, 0)
    if attempts >= config.MAX_LOGIN_ATTEMPTS:
        return None
    user = find_user_by_email(email)
    if user and hmac.compare_digest(user["digest"], hash_password(password, user["salt"])):
        return user
    failed_attempts[email] = attempts + 1
    return None
# === ANCHOR: AUTH_LOGIN_USER_END ===
# === ANCHOR: AUTH_END ===
