from shop.prices import parse_discounts


def test_parse_discounts():
    assert parse_discounts("{10: 0.05}") == {10: 0.05}
