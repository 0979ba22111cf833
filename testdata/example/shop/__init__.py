"""Keeps a shop's catalogue in step with its supplier."""
