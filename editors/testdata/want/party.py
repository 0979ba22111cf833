import subprocess

import requests


def celebrate(url):
    requests.post(url, json={"🎉": "생일 축하 👩‍👩‍👧"}, timeout=10)
    subprocess.run(["echo", "🎂🎈 café"], check=True)
