# === ANCHOR: SIGNUP_START ===
from api.auth import register_user
from core.layout import page, redirect
from core.mail import send_welcome_mail
from core.validators import is_strong_password, is_valid_email


# === ANCHOR: SIGNUP_RENDER_SIGNUP_FORM_START ===
def render_signup_form(request, problem=""):
    return page("Sign up", f"""
        <form method="post">
          <p>{problem}</p>
          <input name="name" placeholder="Name">
          <input name="email" type="email" placeholder="E-mail">
          <input name="password" type="password" placeholder="Password">
          <button>Create account</button>
        </form>""")
# === ANCHOR: SIGNUP_RENDER_SIGNUP_FORM_END ===


# === ANCHOR: SIGNUP_HANDLE_SIGNUP_START ===
def handle_signup(request):
    name, email = request.form["name"], request.form["email"]
    password = request.form["password"]
    if not is_valid_email(email):
        return render_signup_form(request, "That is not an e-mail address.")
    if not is_strong_password(password):
        return render_signup_form(request, "Choose a longer password.")
    if register_user(name, email, password) is None:
        return render_signup_form(request, "That address is already taken.")
    send_welcome_mail(email, name)
    return redirect("/login")
# === ANCHOR: SIGNUP_HANDLE_SIGNUP_END ===
# === ANCHOR: SIGNUP_END ===
