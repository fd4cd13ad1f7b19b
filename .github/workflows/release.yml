name: release

on:
  push:
    tags: ["v*"]

env:
  CARGO_PROFILE_RELEASE_STRIP: "true"

permissions:
  contents: write

jobs:
  draft:
    runs-on: ubuntu-latest
    steps:
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" --title "pbem $GITHUB_REF_NAME" --notes ""
        env:
          GH_TOKEN: ${{ github.token }}

  build:
    needs: draft
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, name: linux-x86_64, suffix: "", zip: zip }
          - { os: macos-latest, name: macos-arm64, suffix: "", zip: zip }
          - { os: windows-latest, name: windows-x86_64, suffix: .exe, zip: 7z a }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: cargo test --locked --release
      - run: cargo build --locked --release
        env:
          # Invitations tell a newcomer where to get the program.
          PBEM_DOWNLOAD: ${{ github.server_url }}/${{ github.repository }}/releases/latest
      # A zip keeps the bit that lets a double click run the program.
      - run: |
          cp "target/release/pbem${{ matrix.suffix }}" .
          ${{ matrix.zip }} "pbem-${{ matrix.name }}.zip" "pbem${{ matrix.suffix }}" LICENSE-MIT LICENSE-APACHE
          gh release upload "$GITHUB_REF_NAME" "pbem-${{ matrix.name }}.zip"
        env:
          GH_TOKEN: ${{ github.token }}
