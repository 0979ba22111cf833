# === ANCHOR: LOGIN_START ===
from api.auth import login_user
from api.sessions import create_session, delete_session
from core.layout import page, redirect


# === ANCHOR: LOGIN_RENDER_LOGIN_FORM_START ===
def render_login_form(request):
    return page("Log in", """
        <form method="post">
          <input name="email" type="email" placeholder="E-mail">
          <input name="password" type="password" placeholder="Password">
          <button>Log in</button>
        </form>""")
# === ANCHOR: LOGIN_RENDER_LOGIN_FORM_END ===


# === ANCHOR: LOGIN_HANDLE_LOGIN_START ===
def handle_login(request):
    user = login_user(request.form["email"], request.form["password"])
    if user is None:
        return render_login_error("Login failed. Check your details.")
    cookie = f"session={create_session(user['id'])}; HttpOnly"
    return redirect("/profile", [("Set-Cookie", cookie)])
# === ANCHOR: LOGIN_HANDLE_LOGIN_END ===


# === ANCHOR: LOGIN_RENDER_LOGIN_ERROR_START ===
def render_login_error(message):
    return page("Log in", f'<div class="error" style="color: red">{message}</div>')
# === ANCHOR: LOGIN_RENDER_LOGIN_ERROR_END ===


# === ANCHOR: LOGIN_HANDLE_LOGOUT_START ===
def handle_logout(request):
    delete_session(request.token)
    return redirect("/login")
# === ANCHOR: LOGIN_HANDLE_LOGOUT_END ===
# === ANCHOR: LOGIN_END ===
