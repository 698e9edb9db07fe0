# Publishes the website. In the repository's settings, set Pages > Source to "GitHub Actions".
name: website
on:
  push:
    branches: [main]
  workflow_dispatch:
permissions:
  contents: read
concurrency: pages
jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v7
        with:
          node-version: "22"
      # The build downloads no model, and without this one chapter 12's panels stay pictures.
      - run: pip install . && python -c "from helpers import gpt2; gpt2.fetch()"
      - run: python start.py website --check
      - uses: actions/upload-pages-artifact@v5
        with:
          path: build/website
  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v5
