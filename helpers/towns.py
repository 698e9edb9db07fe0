"""Names of towns, the text that chapter 11 learns from."""

import csv

from helpers._checks import data_file


def load() -> list[tuple[str, str]]:
    """The country and name of about 10,000 towns, shuffled. No name comes twice."""
    lines = data_file("towns.csv").read_text("utf-8").splitlines()
    return [(row["country"], row["name"]) for row in csv.DictReader(lines)]
