"""Queries on the users table."""

import config
from core.database import Database

db = Database(config.DATABASE_PATH)


def get_user(user_id):
    return db.fetch_one("SELECT * FROM users WHERE id = ?", user_id)


def find_user_by_email(email):
    return db.fetch_one("SELECT * FROM users WHERE email = ?", email)


def insert_user(name, email, salt, digest):
    sql = "INSERT INTO users (name, email, salt, digest) VALUES (?, ?, ?, ?)"
    return db.execute(sql, name, email, salt, digest).lastrowid


def update_user(user_id, **columns):
    for column, value in columns.items():
        db.execute(f"UPDATE users SET {column} = ? WHERE id = ?", value, user_id)


def delete_user(user_id):
    db.execute("DELETE FROM users WHERE id = ?", user_id)


def search_users(keyword, page):
    sql = "SELECT * FROM users WHERE name LIKE ? ORDER BY id LIMIT ? OFFSET ?"
    offset = (page - 1) * config.PAGE_SIZE
    return db.execute(sql, f"%{keyword}%", config.PAGE_SIZE, offset).fetchall()
