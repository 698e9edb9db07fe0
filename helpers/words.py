"""Numbers in a sentence."""


def count(number: int, thing: str) -> str:
    """As in "1 epoch" and "2,000 epochs"."""
    return f"1 {thing}" if number == 1 else f"{number:,} {thing}s"
