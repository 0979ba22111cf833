# === ANCHOR: PROFILE_START ===
from html import escape
from pathlib import Path

import config
from api.users import get_user, update_user
from core.layout import page, redirect


# === ANCHOR: PROFILE_RENDER_PROFILE_START ===
def render_profile(request):
    user = get_user(request.user_id)
    if user is None:
        return redirect("/login")
    return page("Your profile", f"""
        <img src="/{user['avatar']}" width="96">
        <form method="post">
          <input name="name" value="{escape(user['name'])}">
          <textarea name="bio">{escape(user['bio'])}</textarea>
          <input name="password" type="password" placeholder="Current password">
          <button>Save</button>
        </form>""")
# === ANCHOR: PROFILE_RENDER_PROFILE_END ===


# === ANCHOR: PROFILE_HANDLE_PROFILE_UPDATE_START ===
def handle_profile_update(request):
    name = request.form["name"].strip()
    bio = request.form.get("bio", "")
    if not name:
        return page("Your profile", "The name cannot be empty.")
    update_user(request.user_id, name=name, bio=bio)
    return redirect("/profile")
# === ANCHOR: PROFILE_HANDLE_PROFILE_UPDATE_END ===


# === ANCHOR: PROFILE_HANDLE_AVATAR_UPLOAD_START ===
def handle_avatar_upload(request):
    if not request.body.startswith(b"\x89PNG"):
        return page("Your profile", "The image must be a PNG.")
    target = Path(config.UPLOAD_FOLDER) / f"{request.user_id}.png"
    target.write_bytes(request.body)
    update_user(request.user_id, avatar=str(target))
    return redirect("/profile")
# === ANCHOR: PROFILE_HANDLE_AVATAR_UPLOAD_END ===
# === ANCHOR: PROFILE_END ===
