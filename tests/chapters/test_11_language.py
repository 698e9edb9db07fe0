import re
from collections import Counter

import numpy as np
import pytest

from helpers.backend import keras
from helpers.exercises.language import between_two, invented_town, trim, whole_name
from helpers.training import predict, train
from tests.chapter_run import EveryChapter
from tests.chapters.hints import follow


class TestChapter(EveryChapter):
    least_exercises = 4


def vowels_are_a_group(chapter, embedding):
    """Each vowel's three nearest tokens are vowels."""
    vowels = [chapter.letters.index(each) for each in "aeiou"]
    distances = np.linalg.norm(embedding[vowels, None] - embedding[:27], axis=-1)
    return np.isin(distances.argsort(axis=1)[:, 1:4], vowels).all()


def share_told_apart(real_costs, invented_costs):
    return np.mean(np.less.outer(real_costs, invented_costs))


def test_the_towns_are_plain_names_and_none_comes_twice(chapter):
    assert len(set(chapter.known_names)) == len(chapter.all_towns) == 10_253
    assert all(re.fullmatch("[a-z]{3,14}", name) for name in chapter.known_names)
    held_out = Counter(country for country, _ in chapter.validation_towns)
    assert sorted(held_out) == chapter.countries and min(held_out.values()) > 150


def test_the_game_uncovers_one_letter_for_each_guess(chapter):
    game = chapter.find_panel("guessing game")
    assert all((country, name[:-1]) in chapter.all_towns for country, name in chapter.hidden_towns)
    assert game.set("your guesses", "H ex") == "1 of 3 right so far."
    assert ">not x<" in game.live.frame and ">i<" not in game.live.frame
    everything = "".join(name for _, name in chapter.hidden_towns)
    assert game.set("your guesses", everything + "more").startswith("You got 28 of 28")
    game.set("your guesses", "")


def test_the_table_of_pairs_is_surest_after_q_and_expects_vowels(chapter):
    rows = {letter: chapter.pair_model("", letter) for letter in chapter.letters}
    assert max(rows, key=lambda letter: rows[letter].max()) == "q"
    assert rows["q"][chapter.letters.index("u")] > 0.85
    vowels = [chapter.letters.index(each) for each in "aeiou"]
    assert sum(rows[each][vowels].sum() > 0.5 for each in "bcdfghjklmnpqrstvwxyz") > 10


def test_a_low_temperature_repeats_itself(chapter):
    def different(temperature):
        return len({chapter.write(chapter.pair_model, "", "", temperature, s) for s in range(100)})

    assert different(0.1) < 40 and different(1) > 85
    assert chapter.at_temperature(np.array([0.6, 0.3]), 0.5) == pytest.approx([0.8, 0.2])


def test_blind_guessing_costs_what_the_text_says(chapter):
    blind = chapter.score(lambda *_: np.full(27, 1 / 27), chapter.validation_towns[:5])
    assert blind == pytest.approx(4.75, abs=0.01)


def test_long_contexts_make_the_table_copy_and_fail(chapter):
    scores = chapter.table_validation
    assert np.argmin(scores) == 2 and scores[2] == pytest.approx(3, abs=0.03)
    assert scores[1] < chapter.score(chapter.pair_model, chapter.validation_towns) - 0.3
    assert scores[6] - chapter.table_training[6] > 1.5
    for country in chapter.countries:
        names = [chapter.write(chapter.table_model(6, 0), country, seed=s) for s in range(50)]
        assert np.mean([name in chapter.counted_names for name in names]) > 0.85
    longest = [row for key, row in chapter.counts.items() if len(key.partition(" ")[2]) == 6]
    assert np.mean([row.sum() == 1 for row in longest]) > 0.75
    is_new = [
        f"{country} {chapter.context(name[:place], 6)}" not in chapter.counts
        for country, name in chapter.validation_towns
        for place in range(len(name) + 1)
    ]
    assert np.mean(is_new) == pytest.approx(0.4, abs=0.03)


def test_the_vowels_find_each_other(chapter):
    assert not vowels_are_a_group(chapter, chapter.embeddings[0])
    assert vowels_are_a_group(chapter, chapter.embeddings[-1])


def test_the_network_leads_by_more_with_each_longer_context(chapter):
    scores = np.array(chapter.network_validation)
    leads = np.array(chapter.table_validation)[chapter.network_lengths] - scores
    assert -0.08 < leads[0] < 0.01 and (np.diff(leads) > 0.3).all()
    assert (np.diff(scores) < 0).all() and 2.83 < scores[-1] < 2.9
    assert chapter.large.count_params() - chapter.build_network(5, 16).count_params() == 2048


def test_a_table_that_blends_all_lengths_matches_the_network(chapter):
    def blended(country, text):
        p = np.full(27, 1 / 27)
        for length in chapter.lengths:
            row = chapter.counts.get(f"{country} {chapter.context(text, length)}")
            if row is not None:
                trust_in_shorter = 3 * np.count_nonzero(row)
                p = (row + trust_in_shorter * p) / (row.sum() + trust_in_shorter)
        return p

    score = chapter.score(blended, chapter.validation_towns)
    assert score == pytest.approx(chapter.network_validation[-1], abs=0.08)


def test_the_network_in_numpy_is_the_one_in_keras(chapter):
    x, _ = chapter.examples([("Japan", "yokohama")], 6)
    own = [chapter.network("Japan", "yokohama"[:place]) for place in range(9)]
    assert np.allclose(own, predict(chapter.large, x), atol=1e-5)


def test_a_prompt_counts_by_its_last_six_letters_and_a_strange_one_is_explained(chapter):
    prompt = chapter.find_panel("after your prompt")

    def bars(text):
        return prompt.set("beginning", text).splitlines()[0]

    assert bars("wellingt") == bars(" Gallingt ") != bars("kami")
    assert "no token for “ü”" in bars("Mün") and "no token for “ ”" in bars("new york")
    assert "at most 14" in bars("a" * 15) and bars("").startswith("Likeliest")
    bars("wor")


def test_the_probabilities_cannot_tell_real_towns_from_invented_ones(chapter):
    assert len(chapter.invented_towns) > 950
    for costs in chapter.real_costs.values():
        assert 0.42 < share_told_apart(costs, chapter.invented_costs) < 0.58


def test_a_dense_network_memorises_the_puzzles_and_a_head_solves_them(chapter):
    assert min(chapter.dense_results["training puzzles"]) > 0.97
    assert all(0.24 < each < 0.32 for each in chapter.dense_results["new puzzles"])
    any_digit = np.mean(chapter.x_new[:, :6, 1] == chapter.y_new[:, None])
    assert any_digit == pytest.approx(0.26, abs=0.02)
    assert min(chapter.head_results["new puzzles"]) > 0.995
    assert 20 * chapter.build_head().count_params() < chapter.build_dense().count_params()


def test_our_attention_is_that_of_keras_and_never_looks_ahead(chapter):
    queries, keys, values = np.random.default_rng(0).normal(size=(3, 1, 5, 4))
    theirs = keras.layers.Attention()([queries / 2, values, keys], use_causal_mask=True)
    found, shares = chapter.attention(queries[0], keys[0], values[0])
    assert np.allclose(found, theirs[0], atol=1e-5) and not np.triu(shares, 1).any()
    x = chapter.x_new[:20]
    own = [chapter.solve(places, chapter.head_weights[2])[0] for places in x]
    assert np.allclose(own, chapter.head_run.predict(x, 2), atol=1e-4)


def test_the_query_by_hand_finds_what_the_text_says(chapter):
    by_hand = chapter.find_panel("way of the query")
    assert by_hand.drag((1, 2), (-4, 0)).endswith("≈ 5.0")
    by_hand.set("Ben's key x", -2)
    assert "0.50 · 8 + 0.50 · 5" in by_hand.set("Ben's key y", 0)
    assert "· 5" not in by_hand.set("place that asks", 2)
    by_hand.set("place that asks", 4)
    assert by_hand.drag((-4, 0), (0, 0)).count("0.25") == 4


def test_the_head_learns_to_look_at_the_name_and_manages_twelve_people(chapter):
    on_the_name, right = [], []
    for seed in range(5000, 5200):
        places, _ = chapter.puzzle(seed)
        assert np.ptp(chapter.solve(places, chapter.head_weights[0])[1]) < 0.01
        shares = chapter.solve(places, chapter.head_weights[-1])[1]
        on_the_name.append(shares[np.array(places)[:, 0] == places[-1][0]].sum())
        places, answer = chapter.puzzle(seed, 12)
        right.append(chapter.solve(places, chapter.head_weights[-1])[0].argmax() == answer)
    assert np.mean(on_the_name) > 0.8 and np.mean(right) > 0.97


@pytest.mark.parametrize(
    ("exercise", "answer", "advice"),
    [
        (trim, lambda p, least: np.where(p < least, 0, p), "divide by the sum"),
        (trim, lambda p, least: p, "Nothing has changed"),
        (trim, lambda p, least: p[p >= least], "should be 4 numbers"),
        (whole_name, lambda model, country, name: 0, "gives 0"),
        (between_two, [1, -1], "longer"),
        (between_two, [-1, 1], "halfway"),
        (between_two, [4, -3], "halfway"),
    ],
)
def test_a_wrong_answer_gets_advice(exercise, answer, advice):
    verdict = exercise.check(answer)
    assert verdict.status == "Not yet" and advice in verdict.text


def test_a_whole_name_may_be_worked_out_from_its_costs(chapter):
    assert whole_name.check(lambda *town: 2 ** -chapter.letter_costs(*town).sum()).status == "Right"
    without_end = whole_name.check(lambda *town: 2 ** -chapter.letter_costs(*town)[:-1].sum())
    assert "Include the dot" in without_end.text


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("Manchester", "in our list"),
        ("barton", "at least 10"),
        ("xqzzyvvkjw", "-ington"),
        ("new hampton", "no token"),
        (7, "in quotes"),
    ],
)
def test_a_town_that_fools_nobody_gets_advice(chapter, name, advice):
    verdict = invented_town.check(name, chapter.network, chapter.all_towns)
    assert verdict.status == "Not yet" and advice in verdict.text


def test_the_hints_lead_to_a_pass(chapter):
    town = 'my_name = "wollington"\nmy_name, network, all_towns'
    assert follow(chapter, invented_town, town).status == "Right"
    assert follow(chapter, between_two, "my_query = [4, -4]\nmy_query").status == "Right"
    for beginning in ["barl", "mort", "sand", "holl", "cham"]:
        verdict = invented_town.check(beginning + "ington", chapter.network, chapter.all_towns)
        assert verdict.status == "Right" or "in our list" in verdict.text


@pytest.mark.thorough
@pytest.mark.parametrize("seed", range(1, 6))
def test_part_2_holds_from_other_seeds(chapter, seed):
    keras.utils.set_random_seed(seed)
    small, large = chapter.build_network(3, 2), chapter.build_network(6, 16)
    for model, length, epochs, batch_size in [(small, 3, 20, 2000), (large, 6, 10, 256)]:
        x, y = chapter.examples(chapter.training_towns, length)
        train(model, x, y, epochs=epochs, batch_size=batch_size, seed=seed)
    assert vowels_are_a_group(chapter, small.get_weights()[0])
    network = chapter.network_model(large.get_weights(), 6)
    assert chapter.score(network, chapter.validation_towns) < 2.91
    real = chapter.validation_towns
    invented = [(town[0], chapter.write(network, town[0], seed=i)) for i, town in enumerate(real)]
    costs = [
        [chapter.letter_costs(network, *town).mean() for town in each] for each in (real, invented)
    ]
    assert 0.42 < share_told_apart(*costs) < 0.58


@pytest.mark.thorough
def test_a_transformer_gains_next_to_nothing_on_names(chapter):
    places, width, padding = 15, 48, -1

    def whole_names(towns):
        x, y = np.zeros((len(towns), places), int), np.full((len(towns), places), padding)
        for row, (country, name) in enumerate(towns):
            numbers = [chapter.tokens.index(token) for token in [country, *name, "."]]
            x[row, : len(name) + 1], y[row, : len(name) + 1] = numbers[:-1], numbers[1:]
        return x + len(chapter.tokens) * np.arange(places), y

    # Each input is a token and its place in one number, and each of the two has an embedding.
    layers, kinds = keras.layers, len(chapter.tokens)
    keras.utils.set_random_seed(0)
    inputs = keras.Input((places,), dtype="int32")
    x = layers.Embedding(kinds, width)(inputs % kinds)
    x = x + layers.Embedding(places, width)(inputs // kinds)
    for _ in range(2):
        normal = layers.LayerNormalization()(x)
        x = x + layers.MultiHeadAttention(4, width // 4)(normal, normal, use_causal_mask=True)
        x = x + layers.Dense(width)(layers.Dense(4 * width, "relu")(layers.LayerNormalization()(x)))
    model = keras.Model(inputs, layers.Dense(27, "softmax")(layers.LayerNormalization()(x)))
    loss = keras.losses.SparseCategoricalCrossentropy(ignore_class=padding)
    model.compile(keras.optimizers.Adam(0.003), loss)
    model.fit(*whole_names(chapter.training_towns), epochs=10, batch_size=64, verbose=0)
    x, y = whole_names(chapter.validation_towns)
    p = model.predict(x, verbose=0)[y != padding]
    score = -np.log2(p[np.arange(len(p)), y[y != padding]]).mean()
    assert score == pytest.approx(chapter.network_validation[-1], abs=0.06)
