"""Sessions, kept in memory."""

import secrets
import time

import config

active = {}


def create_session(user_id):
    token = secrets.token_hex(16)
    active[token] = (user_id, time.time() + config.SESSION_TTL_SECONDS)
    return token


def find_session(token):
    user_id, expires = active.get(token, (None, 0))
    return user_id if expires > time.time() else None


def delete_session(token):
    active.pop(token, None)


def purge_expired_sessions():
    now = time.time()
    for token in [t for t, (_, expires) in active.items() if expires <= now]:
        del active[token]
