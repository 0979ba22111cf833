import subprocess
import os
import json

import requests


def publish(report, url):
    requests.post(url + f"/reports", data=json.dumps(report))
    subprocess.run(["git", "tag", f"latest"])
