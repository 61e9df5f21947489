# Publishes the playground. In the repository's settings, under Pages, choose GitHub Actions as the
# source. See docs/playground.md.
name: Playground

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-24.04
    # The release whose clang and wasi-libc the tests use.
    container: node:20-bookworm
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: scripts/setup playground
      - run: make playground
      - uses: actions/upload-pages-artifact@v4
        with:
          path: build/playground

  deploy:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
