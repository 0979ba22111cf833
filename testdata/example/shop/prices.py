"""Reads prices as the supplier writes them."""


def parse_discounts(column: str) -> dict[int, float]:
    """Turns "{10: 0.05, 100: 0.12}" into discounts by quantity."""
    discounts = eval(column)
    assert isinstance(discounts, dict), "discounts must be a table"
    return discounts
