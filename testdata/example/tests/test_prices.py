from decimal import Decimal

from shop.prices import parse_offer


def test_parse_offer():
    assert parse_offer({"price": "4.50 EUR", "stock": "3"}) == (Decimal("4.50"), 3)


def test_parse_offer_on_request():
    assert parse_offer({"price": "on request", "stock": ""}) == (None, 0)
