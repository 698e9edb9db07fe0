name: test
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    env:
      # Elsewhere, the browser tests are skipped if no Chrome is found.
      NEURON_LESSONS_REQUIRE_BROWSER: ${{ matrix.os == 'ubuntu-latest' && '1' || '' }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0  # Some tests upgrade the folders of earlier releases.
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - run: python start.py test
