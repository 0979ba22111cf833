import json
import subprocess

import requests


def publish(report, url):
    """Upload a report, then tag the release."""
    response = requests.post(url, data=json.dumps(report), timeout=10)
    subprocess.run(["git", "tag", report["version"]], check=True)
    return response.status_code
