from core.validators import is_strong_password, is_valid_email


def test_email_needs_a_domain():
    assert not is_valid_email("reader@")


def test_short_password_is_weak():
    assert not is_strong_password("abc1")
