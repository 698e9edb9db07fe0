"""The exercises of chapter 12. None of them needs the model."""

from typing import Any

import numpy as np

from helpers.exercises import Exercise, Wrong, expect, outputs, tried


def _judge_likeness(function: Any) -> str:
    for first, second in [([3, 4], [12, 5]), ([1, -2, 2], [-6, 2, 3])]:
        a, b = np.array(first, float), np.array(second, float)
        length_a, length_b = np.linalg.norm(a), np.linalg.norm(b)
        mix_ups = {
            "That is a @ b. Now divide it by both lengths.": a @ b,
            "A length is the square root of a @ a.": a @ b / (length_a * length_b) ** 2,
            "Put brackets round the product of the two lengths.": a @ b / length_a * length_b,
            "Here a length is np.sqrt(a @ a), and not len(a).": a @ b / len(a) ** 2,
        }
        right, case = a @ b / (length_a * length_b), f"For {first} and {second}"
        expect(outputs(function, a, b, count=1), right, mix_ups, case=case)
    return "A search by meaning works like this: it finds the texts whose embeddings are alike."


def _solve_likeness() -> Any:
    def my_likeness(a: np.ndarray, b: np.ndarray) -> Any:
        return a @ b / (np.sqrt(a @ a) * np.sqrt(b @ b))

    return my_likeness


likeness = Exercise(
    _judge_likeness,
    _solve_likeness,
    [
        "By Pythagoras, the length of a is np.sqrt(a @ a).",
        "Divide a @ b by (np.sqrt(a @ a) * np.sqrt(b @ b)).",
    ],
)


def _judge_count_weights(function: Any) -> str:
    for tokens, width, blocks in [(27, 10, 2), (50257, 768, 12)]:
        embedding, layer = tokens * width, width * width
        mix_ups = {
            "Those are the blocks. Add the embedding.": 12 * layer * blocks,
            "That counts one block. Multiply it by `blocks`.": embedding + 12 * layer,
            "The way back from 4 * width numbers to width also takes 4 * width * width.": (
                embedding + 9 * layer * blocks
            ),
        }
        given = outputs(function, tokens, width, blocks, count=1)
        case = f"For {tokens} tokens, a width of {width} and {blocks} blocks"
        expect(given, embedding + 12 * layer * blocks, mix_ups, case=case, rtol=0)
    return (
        "For our GPT-2 that gives 124 million. Its successor, GPT-3, has the same tokens, a width "
        "of 12,288 and 96 blocks, and your formula gives its 175 billion."
    )


def _solve_count_weights() -> Any:
    def my_count(tokens: int, width: int, blocks: int) -> int:
        in_a_block = (3 + 1 + 4 + 4) * width * width
        return tokens * width + blocks * in_a_block

    return my_count


count_weights = Exercise(
    _judge_count_weights,
    _solve_count_weights,
    [
        "A dense layer has a weight for each input and each neuron. So the first of the four has "
        "width * 3 * width.",
        "A block has (3 + 1 + 4 + 4) * width * width. Multiply by blocks, and add tokens * width.",
    ],
)


def _judge_conversation(function: Any) -> str:
    if not callable(function):
        raise Wrong("Hand over the function itself: its name, without brackets.")
    chats = {
        "User: Hi\nAssistant: Hello!\nUser: Who are you?\n": ["Hi", "Hello!", "Who are you?"],
        "User: Why?\n": ["Why?"],
        "User: a\nAssistant: a\nUser: b\nAssistant: c\nUser: d\n": ["a", "a", "b", "c", "d"],
    }
    for said, turns in chats.items():
        given, wanted = tried(function(list(turns))), said + "Assistant:"
        if not isinstance(given, str):
            raise Wrong(f"It should return one text, but it returns {given!r:.60}.")
        if given.strip() == said.strip():
            raise Wrong('End with "Assistant:", so that the next tokens are its answer.')
        if given != wanted and given.rstrip() == wanted:
            raise Wrong('Put nothing after the last "Assistant:". A word brings its own space.')
        if given != wanted:
            raise Wrong(f"For {turns} it gives {given!r:.200}, not {wanted!r}.")
    return "That text is all that the model knows of the chat. It reads it anew for each answer."


def _solve_conversation() -> Any:
    def my_prompt(turns: list[str]) -> str:
        text = ""
        for place, turn in enumerate(turns):
            speaker = ["User", "Assistant"][place % 2]  # % gives the remainder: 0, 1, 0, 1, ...
            text = text + f"{speaker}: {turn}\n"
        return text + "Assistant:"

    return my_prompt


conversation = Exercise(
    _judge_conversation,
    _solve_conversation,
    [
        'Start with text = "", and add a line for each turn. With enumerate(turns) you get each '
        "turn's place. The user speaks where place % 2, the remainder of a division by 2, is 0.",
        'Each turn adds f"{speaker}: {turn}\\n". After the loop, add "Assistant:".',
    ],
)
