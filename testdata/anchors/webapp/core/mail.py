"""Outgoing mail."""

import smtplib
from email.message import EmailMessage

import config


def send_mail(recipient, subject, body):
    message = EmailMessage()
    message["From"] = config.SENDER_ADDRESS
    message["To"] = recipient
    message["Subject"] = subject
    message.set_content(body)
    with smtplib.SMTP(config.SMTP_HOST) as smtp:
        smtp.send_message(message)


def send_welcome_mail(recipient, name):
    send_mail(recipient, f"Welcome to {config.SITE_NAME}", f"Hello {name}, thanks for joining.")
