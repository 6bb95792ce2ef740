name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "0 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  steps:
    name: ${{ matrix.steps }}
    runs-on: ubuntu-latest
    timeout-minutes: 60
    container:
      # api.txt is written from this compiler's rustdoc, and .ci/on needs Debian 12.
      image: rust:1.95-bookworm
      # Some tests make a network or mount namespace.
      options: --privileged
    strategy:
      fail-fast: false
      matrix:
        # Together these are all of `.ci/run`. The slow systems are added each week, and on request.
        steps:
          - lint oldest features api licences macos
          - tests
          - memory
          - no_exceptions users cost
          - windows i686
          - optional
        exclude:
          - steps: ${{ (github.event_name == 'push' || github.event_name == 'pull_request') && 'optional' || '' }}
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: rustup component add clippy rustfmt
      - run: .ci/run ${{ matrix.steps }}
