import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy import cos, e, exp, log, pi, sin, sqrt

from helpers.formula import MAX_LENGTH, MAX_NESTING, parse

pytestmark = pytest.mark.filterwarnings("error")
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)
x = np.array([-2.5, -0.7, 0.3, 1.2, 3.0])

READINGS = [
    (2 * x**2 + sin(3 * x), ["2x^2 + sin(3x)", "2X² + SIN 3X", "2*x**2+np.sin(3*x)"]),
    (exp(-x), ["y = e^-x", "f(x) = exp(−x)", "Y=e⁻ˣ", "e^{-x}", "math.e**-x", "exp -x"]),
    (3 * (x + 1), ["3(x+1)", "3 × (x+1)", "(x+1)·3", "\t3\u00a0(x+1)\n"]),
    (sin(2 * x), ["sin 2x", "sin2x", "2 sin x cos x", "2sinxcosx", "sine(2x)", "sin\u2061(2x)"]),
    (sin(x) ** 2, ["sin^2(x)", "sin(x)^2", "sin²x", "sin^2 x", "sin^{2}x", "sin x * sin x"]),
    (sin(x**2), ["sin x^2", "sin x²"]),
    (sin(2 * pi * x) + 1, ["sin 2πx + 1", "sin 2 pi x + 1"]),
    (sin(x) / cos(x), ["tan x", "sin x / cos x"]),
    (x**2 * exp(x), ["x^2e^x", "x x e^x", "x²exp(x)"]),
    (x * exp(x), ["xe^x"]),
    (exp(x) * sin(x), ["e^x sin x"]),
    (x**2 * (x + 1), ["x^2(x+1)"]),
    (-(x**2), ["-x^2", "–x²"]),
    (2**-x, ["2^-x"]),
    (512, ["2^3^2"]),
    (2 * pi, ["2π"]),
    (x / 1000, ["1e-3x", "1E−3 x", "0,001x"]),
    (2 * exp(x), ["2e^x"]),
    (2 * e - x, ["2e-x"]),
    (1 / x, ["x⁻¹", "1÷x", "x^-1"]),
    (x / 2, ["0,5x", ".5x", "1/2*x", "(1/2)x", "x/4*2", "2x/2/2"]),
    (x - 3, ["x-1-2", "x+-3"]),
    (abs(abs(x) - 1), ["||x|-1|"]),
    (abs(x) * abs(x - 1), ["|x||x-1|", "|x(|x-1|)|"]),
    (abs(x) - 2 * abs(x - 1), ["|x|-2|x-1|"]),
    (sqrt(abs(x)) / 2, ["√|x|/2", "sqrt(abs(x))/2"]),
    (log(abs(x)), ["ln|x|", "np.log(abs(x))"]),
    (np.log10(abs(x)), ["log10(|x|)", "lg|x|", "log₁₀|x|", "log_10 |x|", "np.log10(|x|)"]),
    (np.log2(abs(x)), ["log2(|x|)", "ln|x| / ln 2"]),
    (np.maximum(0, 5 * x), ["max(0,5x)", "relu 5x", "-min(0, -5x)", "np.maximum(0, 5*x)"]),
    (np.cbrt(x), ["x^(1/3)", "∛x"]),
    (np.cbrt(x) ** 2, ["x^(2/3)"]),
    (1 / (1 + exp(-x)), ["sigmoid(x)", "1/(1+e^-x)"]),
    ([-3, -1, 0, 1, 3], ["floor x", "-ceil(-x)"]),
    ([-1, -1, 1, 1, 1], ["sign(x)", "sgn x", "2step(x)-1"]),
]


@pytest.mark.parametrize(("text", "y"), [(text, y) for y, texts in READINGS for text in texts])
def test_reads_what_learners_type(text, y):
    np.testing.assert_allclose(parse(text)(x), y, rtol=1e-12)


# The @ marks where the error points.
REFUSALS = {
    "1/(2x)": ["1/2@x", "1/2 @x", "1/2@(x+1)", "1/x@sin x"],
    "exponent": ["e^2@x", "e^-2@(x+1)", "x^2@x", "x^1@/3", "x^-1@/2", "e^-(1/2)@x^2"],
    "inside": ["sin x@/2", "sin 2@*x", "sin x @e^x", "√2@x", "ln 2 @sin x", "sin (1/2)@x"],
    "log10(x)": ["@log(x)", "@log x", "@log2x", "@log3(x)", "@log100(x)"],
    "asin": ["sin^@-1(x)", "sin@⁻¹x"],
    "power": ["sin@2(x)", "np.exp@2(x)", "x²@^3", "sin^(1@/2)x"],
    "sign is missing": ["x@2", "1 @000", "1.2@.3", "2 @1/2"],
    "1000 or 1.000": ["@1,000x"],
    "two values": ["max(0,5@,x)", "max(x@)", "max @x", "sin(x@, 2)", "0@,5max(0,x)"],
    "abs(": ["|2|x@|-1|", "|x-2|x@|x|"],
    "not known": ["2@t", "@sinc(x)", "x@!", "x@=2", "@__import__('os')", "x@.real", "@İx"],
    "Expected": ["@", "y = @", "x+@", "(x@", "|x@", "sin@", "x/@/2", "(x@}"],
    "closes no": ["x@)"],
}


@pytest.mark.parametrize(
    ("marked", "advice"), [(text, advice) for advice, texts in REFUSALS.items() for text in texts]
)
def test_points_at_the_place_and_gives_advice(marked, advice):
    text = marked.replace("@", "")
    with pytest.raises(ValueError, match=re.escape(advice)) as error:
        parse(text)
    assert str(error.value).endswith(f"\n  {text}\n  {' ' * marked.index('@')}^")


@pytest.mark.parametrize(
    ("text", "where"),
    [
        ("√x", "for x from -3 to -1."),
        ("ln x", "for x from -3 to 0."),
        ("atan(1/x)", "at x = 0."),
        ("atan(x^-1)", "at x = 0."),
        ("sqrt(x)^0", "for x from -3 to -1."),
        ("x^0.5", "for x from -3 to -1."),
        ("√(1-x²)", "for x from -3 to -2 and for x from 2 to 3."),
        ("e^(300x)", "at x = 3."),
        ("9^9^9^9^9", "for x from -3 to 3."),
        ("1/((x²-1)(x²-9))", "at x = 1 (4 places in all)."),
    ],
)
def test_says_where_it_is_undefined(text, where):
    with pytest.raises(ValueError, match=re.escape(where)):
        parse(text)([2, -3, 0, 1, -1, 3, -2])


def test_overflow_on_the_way_to_a_finite_value_is_accepted():
    assert parse("1/(1+e^-x)")([-1000, 1000]).tolist() == [0, 1]


@pytest.mark.parametrize("text", ["3", "x", "x^2"])
@pytest.mark.parametrize("shape", [(), (0,), (4,), (4, 1)])
@pytest.mark.parametrize("dtype", [int, np.float32, np.float64])
def test_gives_a_new_float64_array_of_the_same_shape(text, shape, dtype):
    points = np.ones(shape, dtype)
    y = parse(text)(points)
    assert (type(y), y.shape, y.dtype) == (np.ndarray, shape, np.float64)
    assert not np.shares_memory(y, points)


def test_length_limit():
    assert parse("x" * MAX_LENGTH)(1) == 1
    with pytest.raises(ValueError, match=f"at most {MAX_LENGTH} characters"):
        parse("x" * (MAX_LENGTH + 1))


@pytest.mark.parametrize(("before", "after"), ["()", "||", ("-", ""), ("√", ""), ("x^", "")])
def test_nesting_limit(before, after):
    deepest = before * MAX_NESTING + "x" + after * MAX_NESTING
    assert abs(parse(deepest)(1)) == 1
    with pytest.raises(ValueError, match=f"at most {MAX_NESTING} deep"):
        parse(before + deepest + after)


python_expressions = st.recursive(
    st.sampled_from(["x", "pi", "2", "0.5"]),
    lambda inner: (
        st.builds("{}{}{}".format, inner, st.sampled_from("+-*"), inner)
        | st.builds(
            str.format,
            st.sampled_from(
                ["-{}", "({})", "sin({})", "abs({})", "({})**2", "{}/3", "2**-cos({})"]
            ),
            inner,
        )
    ),
    max_leaves=8,
)


@seeded
@given(python_expressions)
def test_precedence_agrees_with_python(text):
    expected = eval(text, {"x": x, "pi": pi, "sin": sin, "cos": cos})
    np.testing.assert_allclose(parse(text)(x), expected, rtol=1e-9, atol=1e-9)


pieces = st.sampled_from([*"xe20.,+-*/^()|²⁻√π ", "sin", "ln", "max(", "1e999"])


@seeded
@given(st.text(max_size=20) | st.lists(pieces, max_size=8).map("".join))
def test_any_text_gives_finite_values_or_says_where_it_fails(text):
    try:
        y = parse(text)(x)
    except ValueError as error:
        assert re.search(r"^At character \d+|too large (at|for) x", str(error))
    else:
        assert y.shape == x.shape and np.isfinite(y).all()


def manual_rows(heading):
    manual = (Path(__file__).parents[1] / "docs/formulas.md").read_text(encoding="utf-8")
    section = manual.split(f"## {heading}\n")[1].split("\n## ")[0].replace("\\|", "|")
    rows = [line.split(" | ") for line in section.splitlines() if line.startswith("| `")]
    assert rows
    return [[re.findall("`(.+?)`", cell) for cell in row] for row in rows]


def test_the_manual_is_true():
    for typed, (meaning,) in manual_rows("Readings"):
        for text in typed:
            np.testing.assert_allclose(parse(text)(abs(x)), parse(meaning)(abs(x)))
    for (refused,), remedies in manual_rows("Formulas with two readings"):
        with pytest.raises(ValueError, match="At character"):
            parse(refused)
        assert all(callable(parse(text)) for text in remedies)
