import subprocess

import requests


def celebrate(url):
    requests.post(url, json={"🎉": "생일 축하 👩‍👩‍👧"})
    subprocess.run(["echo", "🎂🎈 café"])
