name: Test and package

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  CARGO_INCREMENTAL: "0"

jobs:
  system:
    strategy:
      fail-fast: false
      matrix:
        # The older Ubuntu, so that the binary runs with an older glibc.
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      # The extension's files are embedded byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup default stable && rustup target add wasm32-unknown-unknown

      - name: Run every check and test
        if: runner.os == 'Linux'
        run: .ci/run

      - name: Run the tests that need no browser
        if: runner.os != 'Linux'
        run: cargo test --locked --workspace --lib --bins --test host

      - run: cargo xtask dist

      - name: Install, run the demo and uninstall
        run: |
          export TABHAND_HOME="$RUNNER_TEMP/山田 太郎"
          target/release/tabhand install --browser chrome --client vscode
          # No browser has the extension, so that must be the first broken link.
          (target/release/tabhand doctor --json || true) > doctor.json
          cat doctor.json
          grep '"broken": "extension"' doctor.json
          target/release/tabhand demo --headless
          target/release/tabhand uninstall --purge

      - uses: actions/upload-artifact@v4
        with:
          name: tabhand-${{ runner.os }}
          path: target/dist/*
          if-no-files-found: error
