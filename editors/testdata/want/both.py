import json
import subprocess

import requests


def publish(report, url):
    requests.post(url + "/reports", data=json.dumps(report), timeout=10)
    subprocess.run(["git", "tag", "latest"], check=True)
