def render_signup_form():
    return "<form><input name='email'></form>"


def handle_signup(email):
    return {"email": email}
