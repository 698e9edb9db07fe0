# Tries the newest releases of the libraries that pyproject.toml caps at a minor version.
name: weekly
on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  newest:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      NEURON_LESSONS_REQUIRE_BROWSER: "1"
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v7
        with:
          python-version: "3.14"
      - run: python -m pip install --editable ".[test]"
      # pip reports that these break our caps, and installs them all the same.
      - run: python -m pip install --upgrade ipywidgets keras matplotlib
      - run: python -m pytest -n 2 -m "not thorough"
