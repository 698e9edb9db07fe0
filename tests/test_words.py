from helpers.words import count


def test_only_one_is_singular():
    assert [count(n, "epoch") for n in (0, 1, 2000)] == ["0 epochs", "1 epoch", "2,000 epochs"]
