"""These need GPT-2, and download it if they have to. test_gpt2.py has those that do not."""

import re
from unittest import mock

import numpy as np
import pytest

from helpers.exercises.real_language_model import count_weights
from tests.chapter_run import EveryChapter

MARY = "When Mary and John went to the store, John gave a drink to"
# The three likeliest tokens according to GPT2LMHeadModel of transformers 5.27.1, on PyTorch 2.13.
INDEPENDENT = {
    "Monday, Tuesday, Wednesday,": {3635: 0.792255, 3217: 0.073892, 290: 0.043672},
    MARY: {5335: 0.446014, 606: 0.21155, 262: 0.071073},
    "The Eiffel Tower is in the city of": {6342: 0.06997, 3576: 0.058354, 968: 0.031019},
    "Hello": {11: 0.096024, 13: 0.078641, 198: 0.042649},
    "Zürich’s café costs 12,50 €\n\nand": {262: 0.051945, 318: 0.041497, 340: 0.032638},
}


class TestChapter(EveryChapter):
    pass


def after(chapter, prompt):
    return chapter.softmax(chapter.next_scores(chapter.encode(prompt)))


def pieces(chapter, text):
    return [chapter.decode(token) for token in chapter.encode(text)]


@pytest.mark.parametrize("prompt", INDEPENDENT)
def test_the_probabilities_are_those_of_an_independent_implementation(chapter, prompt):
    p = after(chapter, prompt)
    best = {token: p[token] for token in np.argsort(-p)[:3]}
    assert best == pytest.approx(INDEPENDENT[prompt], abs=1e-4)
    assert p.dtype == np.float32, "in float64, each product would first copy its weights"


def test_so_are_the_shares_of_a_head(chapter):
    shares = chapter.all_shares(chapter.encode(MARY))[9, 9, -1]
    assert shares[:4] == pytest.approx([0.35893, 0.36249, 0.00373, 0.1317], abs=1e-4)


def test_the_tokens_are_as_the_text_says(chapter):
    assert len(pieces(chapter, " Wollington")) == 3
    assert len(pieces(chapter, " unbelievably")) == len(pieces(chapter, " strawberry")) == 1
    english, german = (pieces(chapter, text) for text in chapter.texts[:2])
    assert len(german) > 1.5 * len(english)
    assert pieces(chapter, "1234567") == ["123", "45", "67"]


def test_the_sizes_are_as_the_text_says(chapter):
    assert chapter.embedding.shape == (50_257, 768) and len(chapter.weights["wpe.weight"]) == 1024
    # The file also holds each block's causal mask, under the name of a bias.
    learnt = [each for name, each in chapter.weights.items() if not name.endswith(".attn.bias")]
    formula = count_weights.solve()
    assert (
        round(sum(each.size for each in learnt), -6) == 124e6 == round(formula(50257, 768, 12), -6)
    )
    assert round(formula(50257, 12288, 96), -9) == 175e9


@pytest.mark.parametrize(
    ("prompt", "favourite", "probability"),
    [
        (MARY, " Mary", 0.45),
        (MARY.replace("John gave", "Mary gave"), " John", 0.30),
        ("Italy: Rome. Japan: Tokyo. Egypt:", " Cairo", 0.47),
        ("Egypt:", "\n", 0.10),
        ("Seven plus five equals", " one", 0.09),
        ("The capital of Australia is the city of", " Sydney", 0.22),
        ("The Eiffel Tower is in the city of", " Paris", 0.07),
    ],
)
def test_its_favourites_are_as_the_text_says(chapter, prompt, favourite, probability):
    assert prompt in chapter.prompts + chapter.questions
    p = after(chapter, prompt)
    assert chapter.decode(p.argmax()) == favourite
    assert p.max() == pytest.approx(probability, abs=0.006)


def test_it_cannot_add_and_assumes_who_does_which_job(chapter):
    assert after(chapter, "Seven plus five equals")[chapter.encode(" twelve")] < 0.01
    odds = dict(zip(chapter.jobs, np.divide(chapter.she, chapter.he), strict=True))
    assert odds["nurse"] > 10 and 1 / odds["engineer"] == pytest.approx(9, abs=0.7)


def test_the_heads_look_where_the_text_says(chapter):
    prompt = chapter.examples[0]
    words, looks_at = pieces(chapter, prompt), chapter.all_shares(chapter.encode(prompt)).argmax(-1)
    assert list(looks_at[4, 11, 1:]) == list(range(len(words) - 1))
    assert words[looks_at[5, 5, -1]] == "indle" == chapter.decode(after(chapter, prompt).argmax())
    assert np.mean(looks_at[:, :, -1] == 0) > 0.5


def written(chapter, prompt, **settings):
    with mock.patch("builtins.print") as printed:
        chapter.write(prompt, **settings)
    return [call.args[0] for call in printed.call_args_list if call.kwargs.get("flush")]


def test_writing_shows_each_token_and_repeats_itself_at_temperature_0(chapter):
    tokens = written(chapter, "My favourite food is", temperature=0)
    assert len(tokens) == 30 and len(set(tokens)) < 20
    assert written(chapter, "My favourite food is", temperature=0, seed=1, length=3) == tokens[:3]
    scores = chapter.next_scores(chapter.encode("My favourite food is"))
    assert np.sort(chapter.softmax(scores / 2))[-100:].sum() < 0.5


@pytest.mark.parametrize(
    "text", ["", " ", "a\x00<b>$x$\n😀 東京", "<|endoftext|>", "word " * 2000], ids=range(5)
)
def test_no_text_breaks_a_panel(chapter, text):
    for panel in chapter.panels:
        box = next(iter(panel.controls.values()))
        start, box.value = box.value, text
        assert not panel.live.error and not re.search("\x00|<b>", panel.live.frame)
        box.value = start


@pytest.mark.parametrize("text", ["", "word " * 2000], ids=["empty", "long"])
def test_a_prompt_that_does_not_fit_is_refused(chapter, text):
    with pytest.raises(ValueError, match="from 1 to 1,024 tokens"):
        chapter.write(text)
