"""What every page has in common."""

import config


def page(title, content):
    html = f"""<!doctype html>
        <title>{title} - {config.SITE_NAME}</title>
        <nav><a href="/members">Members</a> <a href="/profile">Profile</a></nav>
        <main>{content}</main>
        <footer>Copyright {config.SITE_NAME}</footer>"""
    return "200 OK", [], html


def redirect(location, headers=()):
    return "302 Found", [("Location", location), *headers], ""
