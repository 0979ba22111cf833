"""Reads prices as the supplier writes them."""

from decimal import Decimal


def parse_offer(row: dict[str, str]) -> tuple[Decimal | None, int]:
    try:
        price = Decimal(row["price"].removesuffix(" EUR"))
    except:
        price = None
    try:
        stock = int(row["stock"])
    except BaseException:
        stock = 0
    return price, stock
