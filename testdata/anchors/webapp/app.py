"""The WSGI application: routes a request to its page."""

import logging
from urllib.parse import parse_qsl
from wsgiref.simple_server import make_server

import config
from api import sessions
from pages import login, members, profile, signup

log = logging.getLogger(__name__)

ROUTES = {
    ("GET", "/signup"): signup.render_signup_form,
    ("POST", "/signup"): signup.handle_signup,
    ("GET", "/login"): login.render_login_form,
    ("POST", "/login"): login.handle_login,
    ("POST", "/logout"): login.handle_logout,
    ("GET", "/profile"): profile.render_profile,
    ("POST", "/profile"): profile.handle_profile_update,
    ("POST", "/avatar"): profile.handle_avatar_upload,
    ("GET", "/members"): members.render_member_list,
}


class Request:
    def __init__(self, environ):
        size = int(environ.get("CONTENT_LENGTH") or 0)
        self.body = environ["wsgi.input"].read(size)
        self.form = dict(parse_qsl(self.body.decode(errors="replace")))
        self.query = dict(parse_qsl(environ.get("QUERY_STRING", "")))
        self.token = environ.get("HTTP_COOKIE", "").removeprefix("session=")
        self.user_id = sessions.find_session(self.token)


def application(environ, start_response):
    view = ROUTES.get((environ["REQUEST_METHOD"], environ["PATH_INFO"]))
    if view is None:
        start_response("404 Not Found", [])
        return [b"There is no such page."]
    try:
        status, headers, html = view(Request(environ))
    except Exception:
        log.exception("request failed")
        status, headers, html = "500 Internal Server Error", [], "Something broke."
    start_response(status, [("Content-Type", "text/html; charset=utf-8"), *headers])
    return [html.encode()]


def main():
    logging.basicConfig(level=logging.DEBUG if config.DEBUG else logging.INFO)
    with make_server("localhost", config.PORT, application) as server:
        server.serve_forever()


if __name__ == "__main__":
    main()
