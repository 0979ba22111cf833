"""Downloads the supplier's catalogue and publishes it."""

import subprocess
from pathlib import Path

import requests

SUPPLIER = "https://supplier.example.com/v2"


def publish_catalogue(target: Path) -> None:
    response = requests.get(f"{SUPPLIER}/catalogue.json")
    response.raise_for_status()
    target.write_bytes(response.content)
    subprocess.run(["rsync", target, "web:/srv/shop/"])
