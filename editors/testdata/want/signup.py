def render_signup_form():
    return "<form><input name='email'></form>"


# === ANCHOR: SIGNUP_HANDLE_SIGNUP_START ===
def handle_signup(email):
    return {"email": email}
# === ANCHOR: SIGNUP_HANDLE_SIGNUP_END ===
