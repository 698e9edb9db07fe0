"""Read a typed formula, such as `2x^2 + sin 3x`, as a NumPy function. The text is never run."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

MAX_LENGTH = 300
MAX_NESTING = 30

Array = NDArray[np.float64]
Operation = Callable[..., Array]


def _nonzero(values: Array) -> Array:
    # NaN lasts to the end of a formula; the infinity of 1/0 would vanish in atan(1/x).
    return np.where(values == 0, np.nan, values)


def _divide(top: Array, bottom: Array) -> Array:
    return top / _nonzero(bottom)


def _power(base: Array, exponent: Array) -> Array:
    result = np.power(base, exponent)
    if np.ndim(exponent) == 0 and np.isfinite(exponent):
        # At school (-8)^(1/3) is -2, where NumPy gives NaN.
        ratio = Fraction(float(exponent)).limit_denominator(99)
        if ratio.denominator % 2 and np.isclose(float(ratio), exponent, rtol=1e-14, atol=0):
            result = np.abs(base) ** exponent * (np.sign(base) if ratio.numerator % 2 else 1)
    undefined = np.isnan(base) | np.isnan(exponent) | ((base == 0) & (exponent < 0))
    return np.where(undefined, np.nan, result)


_CONSTANTS = {"e": np.e, "pi": np.pi}
_FUNCTIONS: dict[str, Operation] = {
    **{name: getattr(np, name) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh", "exp")},
    **{name: getattr(np, name) for name in ("asin", "acos", "atan", "sqrt", "cbrt")},
    **{name: getattr(np, name) for name in ("abs", "sign", "floor", "ceil")},
    "ln": lambda x: np.log(_nonzero(x)),
    "log2": lambda x: np.log2(_nonzero(x)),
    "log10": lambda x: np.log10(_nonzero(x)),
    "relu": lambda x: np.maximum(x, 0),
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "step": lambda x: np.heaviside(x, 1),
    "max": np.maximum,
    "min": np.minimum,
}
_SPELLINGS = {
    **{"**": "^", "π": "pi", "√": "sqrt", "∛": "cbrt", "÷": "/", "∕": "/", "∣": "|"},
    **dict.fromkeys("×·⋅∙∗", "*"),
    **dict.fromkeys("−–—‐‑", "-"),
    **{"arcsin": "asin", "arccos": "acos", "arctan": "atan", "sine": "sin", "cosine": "cos"},
    **{"sgn": "sign", "maximum": "max", "minimum": "min", "lg": "log10"},
    **{"log₁₀": "log10", "log_10": "log10", "log₂": "log2", "log_2": "log2"},
}
_SUPERSCRIPTS = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ˣ", "0123456789+-x", strict=True))
_NAMES = sorted(["x", *_CONSTANTS, *_FUNCTIONS, *_SPELLINGS], key=len, reverse=True)
_TOKEN = re.compile(
    r"(?P<number>(\d+,\d+|\d+\.?\d*|\.\d+)(e[-+−–]?\d+)?)"
    rf"|(?P<raised>[{''.join(_SUPERSCRIPTS)}]+)"
    r"|(?P<module>(np|numpy|math)\.(?=[a-z]))?"
    # log2x may be log(2x), so a base must end before the argument begins.
    r"(?P<name>log(?!_?(2|10)(?![\w.,])|₂|₁₀)|"
    rf"{'|'.join(map(re.escape, _NAMES))}|[-+*/^(){{}}|,])",
    re.ASCII,
)
_LEFT_SIDE = re.compile(r"\s*(y|[a-z]\s*\(\s*x\s*\))\s*=")


class _Token(NamedTuple):
    kind: str  # "number", "end", or the usual spelling of a name or sign
    position: int
    value: float = 0.0


def _refuse(text: str, position: int, advice: str) -> NoReturn:
    raise ValueError(f"At character {position + 1}: {advice}\n  {text}\n  {' ' * position}^")


def _tokenize(text: str) -> list[_Token]:
    # Lowering only ASCII keeps every character in its place.
    lowered = re.sub("[A-Z]", lambda letter: letter[0].lower(), text)
    at = left_side.end() if (left_side := _LEFT_SIDE.match(lowered)) else 0
    tokens = []
    while at < len(text):
        if text[at] == " ":
            at += 1
            continue
        if not (match := _TOKEN.match(lowered, at)):
            words = re.finditer(r"[a-z]+|.", lowered)
            word = next(word for word in words if word.end() > at)
            known = f"Use x, numbers, e, pi, + - * / ^ ( ) | and {', '.join(_FUNCTIONS)}."
            _refuse(text, word.start(), f"{word[0]!r} is not known. {known}")
        end = match.end()
        if number := match["number"]:
            if "," in number and re.search("max|min", lowered):
                number = number.partition(",")[0]  # the comma of max(0,5x) parts two values
            elif re.fullmatch(r"[1-9]\d{0,2},\d{3}", number):
                whole, decimal = number.replace(",", ""), number.replace(",", ".")
                _refuse(text, at, f"This comma has two readings. Write {whole} or {decimal}.")
            end = at + len(number)
            value = float(re.sub("[−–]", "-", number).replace(",", "."))
            tokens.append(_Token("number", at, value))
        elif raised := match["raised"]:
            if re.match(r" *(\^|\*\*|[⁰¹²³⁴-⁻ˣ])", text[end:]):
                _refuse(text, end, "A power of a power needs brackets, as in (x²)^3.")
            plain = "".join(_SUPERSCRIPTS[character] for character in raised)
            tokens += [token._replace(position=at) for token in _tokenize(f"^({plain})")[:-1]]
        else:
            name = _SPELLINGS.get(match["name"], match["name"])
            if name == "log" and not match["module"]:
                _refuse(text, at, "log has no agreed base. Write ln(x), log10(x) or log2(x).")
            name = "ln" if name == "log" else name
            digit_attached = name in _FUNCTIONS and re.match(r"\d+( *\(| +x)", lowered[end:])
            if digit_attached and text[at].isalpha():
                _refuse(text, end, f"Write {name}(2x) for a factor or {name}(x)^2 for a power.")
            tokens.append(_Token(name, at))
        at = end
    return [*tokens, _Token("end", len(text))]


class _Reader:
    """Recursive descent to postfix steps, which are then evaluated without recursion."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = _tokenize(text)
        self.index = 0
        self.nesting = 0
        self.closers: list[str] = []
        self.factor_followed_bar = False
        self.steps: list[tuple[Operation, int]] = []  # with the number of operands each takes
        self.enclosed("end")

    def peek(self, ahead: int = 0) -> str:
        return self.tokens[min(self.index + ahead, len(self.tokens) - 1)].kind

    def take(self, *kinds: str) -> str | None:
        if (kind := self.peek()) not in kinds:
            return None
        self.index += 1
        return kind

    def kinds_since(self, start: int) -> list[str]:
        return [token.kind for token in self.tokens[start : self.index]]

    def refuse(self, advice: str) -> NoReturn:
        _refuse(self.text, self.tokens[self.index].position, advice)

    def factor_follows(self) -> bool:
        if self.peek() == "|":
            return self.closers[-1] != "|"
        return self.peek() in ("number", "x", "(", "{", *_CONSTANTS, *_FUNCTIONS)

    def enclosed(self, closer: str) -> None:
        self.closers.append(closer)
        self.sum()
        if not self.take(self.closers.pop()):
            if "," in (self.peek(), closer):
                self.refuse("Only max and min take two values: max(0, x). Write decimals as 0.5.")
            self.refuse("This closes no bracket." if closer == "end" else f"Expected {closer!r}.")

    def sum(self) -> None:
        self.product()
        while sign := self.take("+", "-"):
            self.product()
            self.steps.append((np.add if sign == "+" else np.subtract, 2))

    def product(self) -> None:
        self.factor()
        sign = None
        while True:
            previous, sign = sign, self.take("*", "/")
            if not sign and not self.factor_follows():
                return
            if not sign and previous == "/":
                self.refuse("Is this above or below the line? Write (1/2)x or 1/(2x).")
            if sign:
                self.factor()
            else:
                self.adjacent_factor()
            self.steps.append((_divide if sign == "/" else np.multiply, 2))

    def adjacent_factor(self) -> None:
        if self.peek() == "number":
            self.refuse("A sign is missing before this number, as in x*2 or x^2.")
        after_bars = self.peek() == "|" and "|" in self.kinds_since(0)
        if after_bars and (self.factor_followed_bar or self.peek(1) in ("+", "-")):
            self.refuse("These bars can pair up in two ways. Write abs(...), or * before a bar.")
        self.factor()

    def factor(self) -> None:
        if self.nesting > MAX_NESTING:
            self.refuse(f"A formula can be nested at most {MAX_NESTING} deep.")
        self.nesting += 1
        start = self.index
        if sign := self.take("+", "-"):
            self.factor()
            self.steps.append((np.negative if sign == "-" else np.positive, 1))
        else:
            self.atom()
            if self.take("^"):
                self.exponent(start)
        self.nesting -= 1

    def exponent(self, base_start: int) -> None:
        start = self.index
        self.factor()
        self.steps.append((_power, 2))
        if self.tokens[start].kind in ("(", "{"):
            return
        # x^2(x+1) and e^x sin x are products, but e^2(x+1) and x^2x may not be.
        constant = "x" not in self.kinds_since(base_start)
        if self.factor_follows() and (constant or self.peek() in ("x", "pi")):
            self.refuse("Is this part of the exponent? Write e^(2x) or e^2 * x.")
        unsigned = [token for token in self.tokens[start : self.index] if token.kind != "-"]
        if self.peek() == "/" and [token.value for token in unsigned] == [1]:
            self.refuse("Is this part of the exponent? Write x^(1/2) or (x^1)/2.")

    def atom(self) -> None:
        token = self.tokens[self.index]
        if self.take("number", *_CONSTANTS):
            value = np.array(_CONSTANTS.get(token.kind, token.value))
            self.steps.append((lambda x: value, 0))
        elif self.take("x"):
            self.steps.append((lambda x: x, 0))
        elif self.take("(", "{"):
            self.enclosed(")" if token.kind == "(" else "}")
        elif self.take("|"):
            self.enclosed("|")
            self.steps.append((np.abs, 1))
            self.factor_followed_bar |= self.peek() != "|" and self.factor_follows()
        elif self.take(*_FUNCTIONS):
            self.call(token.kind)
        else:
            self.refuse("Expected a number, x, a function or an opening bracket.")

    def call(self, name: str) -> None:
        power = self.power_on_name(name) if self.take("^") else None
        takes_two = name in ("max", "min")
        if takes_two:
            if not self.take("("):
                self.refuse(f"Write two values in brackets: {name}(0, x).")
            self.enclosed(",")
            self.enclosed(")")
        elif self.peek() in ("(", "{"):
            start = self.index
            self.atom()
            # Textbooks write sin (1/2)x for sin(x/2), but ln(2)x for a product.
            constant_angle = name in ("sin", "cos", "tan") and "x" not in self.kinds_since(start)
            if constant_angle and self.peek() in ("x", "pi", "("):
                self.refuse(f"Is this inside {name}? Write {name}(x/2) or {name}(1/2) * x.")
        else:
            self.bare_argument(name)
        self.steps.append((_FUNCTIONS[name], 2 if takes_two else 1))
        if power:
            self.steps.append((lambda values: values**power, 1))

    def power_on_name(self, name: str) -> float:
        bracket = self.take("(", "{")
        power = self.tokens[self.index].value
        if power < 1 or not power.is_integer():
            self.refuse(f"Write {name}(x)^-1 for a power, or name the inverse, as in asin(x).")
        self.take("number")
        if bracket and not self.take(")" if bracket == "(" else "}"):
            self.refuse(f"Put this power after the argument, as in {name}(x)^(1/2).")
        return power

    def bare_argument(self, name: str) -> None:
        """Read constants up to the first factor with an x: the 2πx of sin 2πx."""
        start, is_root = self.index, name in ("sqrt", "cbrt")
        self.factor()
        while not is_root and self.factor_follows() and "x" not in self.kinds_since(start):
            if self.peek() in _FUNCTIONS:
                self.refuse(f"Is this inside {name}? Put its argument in brackets: {name}(...).")
            self.adjacent_factor()
            self.steps.append((np.multiply, 2))
        adjacent = self.factor_follows() and self.peek() not in _FUNCTIONS
        signed = self.peek() in ("*", "/") and self.peek(1) not in _FUNCTIONS
        if adjacent or (signed and not is_root):
            self.refuse(f"Is this inside {name}? Put its argument in brackets: {name}(...).")


def _describe_places(x: Array, failed: NDArray[np.bool_]) -> str:
    order = np.argsort(x, axis=None)
    edges = np.diff(failed.ravel()[order], prepend=False, append=False)
    ordered = x.ravel()[order]
    runs = np.flatnonzero(edges).reshape(-1, 2)
    spans = [(f"{ordered[first]:.6g}", f"{ordered[stop - 1]:.6g}") for first, stop in runs[:3]]
    places = [
        f"at x = {low}" if low == high else f"for x from {low} to {high}" for low, high in spans
    ]
    return " and ".join(places) + (f" ({len(runs)} places in all)" if len(runs) > 3 else "")


def parse(text: str) -> Callable[[ArrayLike], Array]:
    """Return the function of x that `text` describes, or raise a ValueError that points into it.

    The function returns a new float64 array of x's shape. It raises a ValueError that names the
    values of x at which the formula is undefined or infinite.
    """
    if len(text) > MAX_LENGTH:
        _refuse(text[:MAX_LENGTH], MAX_LENGTH, f"A formula has at most {MAX_LENGTH} characters.")
    text = re.sub(r"[\s\u200b\u2061\u2062]", " ", text)  # pasted maths has invisible characters
    steps = _Reader(text).steps

    def formula(x: ArrayLike) -> Array:
        x = np.asarray(x, dtype=np.float64)
        stack: list[Array] = []
        with np.errstate(all="ignore"):
            for operation, operand_count in steps:
                operands = [stack.pop() for _ in range(operand_count)][::-1] or [x]
                stack.append(operation(*operands))
        y = np.full(x.shape, stack.pop(), dtype=np.float64)
        if (failed := ~np.isfinite(y)).any():
            raise ValueError(
                f"{text.strip()} is undefined or too large {_describe_places(x, failed)}. "
                "Change the range of x or the formula."
            )
        return y

    return formula
