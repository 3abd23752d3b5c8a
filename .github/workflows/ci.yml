# All logic is in the scripts of .ci/, which run on a developer's machine too.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - run: .ci/run

  wheels:
    if: github.ref_type == 'tag'
    strategy:
      fail-fast: false
      matrix:
        # A Linux wheel asks for a C library as new as its builder's.
        system: [ubuntu-22.04, ubuntu-22.04-arm, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - run: .ci/wheel "$GITHUB_REF_NAME"
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.system }}
          path: dist/*.whl
          if-no-files-found: error

  bundles:
    if: github.ref_type == 'tag'
    runs-on: ubuntu-latest
    container: python:3.15-bookworm # Debian 12, whose Wine and qemu the script was tried with
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # Wine refuses a home folder that belongs to another user, as the runner's does.
      - run: HOME=/root .ci/run --platforms
      - uses: actions/upload-artifact@v4
        with:
          name: bundles
          path: dist/kingsnake-*
          if-no-files-found: error
