"""The practice exercise on the first page."""

from typing import Any

from helpers.exercises import Exercise, Wrong, number


def _judge_hit_the_point(w: Any, b: Any) -> str:
    reached = number(w, "w") * 2 + number(b, "b")
    if abs(reached - 5) > 0.01:
        raise Wrong(f"At x = 2 your line gives w · 2 + b = {reached:g}, and it should give 5.")
    return "Your line passes through the point. Many others do too, and each would be accepted."


def _solve_hit_the_point() -> tuple[float, float]:
    my_w = 2
    my_b = 5 - my_w * 2
    return my_w, my_b


hit_the_point = Exercise(
    _judge_hit_the_point,
    _solve_hit_the_point,
    ["You need w · 2 + b to be 5.", "Choose any w you like, then work out b = 5 - w · 2."],
)
