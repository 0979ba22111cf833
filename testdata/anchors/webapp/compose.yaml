services:
  web:
    image: python:3.11
    command: python app.py
    restart: "no"

# The database and the avatars outlive the container.
volumes:
  club-data:
    driver: local
