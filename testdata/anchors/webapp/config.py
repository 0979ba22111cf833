"""Settings of the site."""

import os

SITE_NAME = "Reading Club"
DEBUG = os.environ.get("CLUB_DEBUG") == "1"
PORT = 8000
DATABASE_PATH = os.environ.get("CLUB_DATABASE", "club.sqlite3")
SMTP_HOST = "localhost"
SENDER_ADDRESS = "club@example.com"
SESSION_TTL_SECONDS = 3600
MAX_LOGIN_ATTEMPTS = 5
PAGE_SIZE = 20
UPLOAD_FOLDER = "uploads"
