import subprocess
import json

import requests


def publish(report, url):
    """Upload a report, then tag the release."""
    response = requests.post(url, data=json.dumps(report))
    subprocess.run(["git", "tag", report["version"]])
    return response.status_code
