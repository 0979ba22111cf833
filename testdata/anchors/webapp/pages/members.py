"""The directory of members."""

from html import escape

from api.users import search_users
from core.layout import page


def render_member_list(request):
    number = int(request.query.get("page", 1))
    members = search_users(request.query.get("q", ""), number)
    rows = "".join(f"<li>{escape(member['name'])}</li>" for member in members)
    return page("Members", f"<ul>{rows}</ul>{render_pagination(number)}")


def render_pagination(number):
    previous = f'<a href="?page={number - 1}">Previous</a>'
    return f'{previous} <a href="?page={number + 1}">Next</a>'
