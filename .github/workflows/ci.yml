name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 26
      - uses: dtolnay/rust-toolchain@stable
        with:
          components: clippy, rustfmt
      - name: Let the host tests make a network of their own
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: bash .ci/run

  build:
    strategy:
      fail-fast: false
      matrix:
        # Zig links the Linux binaries, against musl or an old glibc.
        include:
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-24.04, flags: --cross-compile, glibc: ".2.17" }
          - {
              target: aarch64-unknown-linux-gnu,
              runner: ubuntu-24.04-arm,
              flags: --cross-compile,
              glibc: ".2.17",
            }
          - { target: x86_64-unknown-linux-musl, runner: ubuntu-24.04, flags: --cross-compile }
          - { target: aarch64-unknown-linux-musl, runner: ubuntu-24.04-arm, flags: --cross-compile }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: x86_64-pc-windows-msvc, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 26
      - uses: dtolnay/rust-toolchain@stable
        with:
          targets: ${{ matrix.target }}
      - if: contains(matrix.target, 'linux')
        uses: mlugg/setup-zig@v2
      - if: contains(matrix.target, 'linux')
        uses: taiki-e/install-action@cargo-zigbuild
      - run: node scripts/build.mjs --target ${{ matrix.target }}${{ matrix.glibc }} ${{ matrix.flags }}
      - name: Test the binary
        if: ${{ !contains(matrix.target, 'musl') }}
        run: npx vitest run --project api
      - name: Test the binary on Alpine
        if: contains(matrix.target, 'musl')
        run: >-
          docker run --rm -v "$PWD:/src" -w /src node:26-alpine
          sh -c 'npm ci --ignore-scripts && npx vitest run --project api'
      - uses: actions/upload-artifact@v4
        with:
          name: binary-${{ matrix.target }}
          path: "*.node"
          if-no-files-found: error

  pack:
    needs: [check, build]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 26
      - uses: actions/download-artifact@v4
        with:
          pattern: binary-*
          merge-multiple: true
      - name: Check that every target has its binary
        run: test "$(find . -maxdepth 1 -name '*.node' | wc -l)" = "$(node -p 'require("./package.json").napi.targets.length')"
      - name: Pack the tested binaries, without building again
        run: |
          npm pkg delete scripts.prepare
          npm ci --ignore-scripts
          npx tsc
          npm pack
      - uses: actions/upload-artifact@v4
        with:
          name: package
          path: "*.tgz"
