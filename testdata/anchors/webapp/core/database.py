"""A thin layer over SQLite."""

import sqlite3


class Database:
    def __init__(self, path):
        self.path = path
        self.connection = None

    def connect(self):
        if self.connection is None:
            self.connection = sqlite3.connect(self.path, timeout=5)
            self.connection.row_factory = sqlite3.Row
            self.create_tables()
        return self.connection

    def create_tables(self):
        self.connection.execute("""
            CREATE TABLE IF NOT EXISTS users (
                id INTEGER PRIMARY KEY, name TEXT, email TEXT, salt BLOB, digest BLOB,
                bio TEXT DEFAULT '', avatar TEXT DEFAULT '')""")

    def execute(self, sql, *parameters):
        cursor = self.connect().execute(sql, parameters)
        self.connection.commit()
        return cursor

    def fetch_one(self, sql, *parameters):
        return self.execute(sql, *parameters).fetchone()
