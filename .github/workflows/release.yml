name: release

on:
  push:
    tags: ["v*"]

env:
  CARGO_PROFILE_DIST_STRIP: "true"
  # Without it, pbem.exe needs the Visual C++ runtime installed beside it.
  CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static

permissions:
  contents: write

jobs:
  draft:
    runs-on: ubuntu-latest
    steps:
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" --title "pbem $GITHUB_REF_NAME" --notes ""
        env:
          GH_TOKEN: ${{ github.token }}

  page:
    needs: draft
    runs-on: ubuntu-latest
    permissions: { contents: write, pages: read }
    outputs:
      address: ${{ steps.pages.outputs.base_url }}/
    steps:
      - uses: actions/checkout@v5
      - id: pages
        uses: actions/configure-pages@v5
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: web/build && gh release upload "$GITHUB_REF_NAME" target/page/pbem.html
        env:
          PBEM_PAGE: ${{ steps.pages.outputs.base_url }}/
          GH_TOKEN: ${{ github.token }}
      - uses: actions/upload-artifact@v4
        with: { name: page, path: target/page/pbem.html }
      - uses: actions/upload-pages-artifact@v4
        with: { path: target/page/site }

  build:
    needs: page
    strategy:
      fail-fast: false
      matrix:
        include:
          # With musl the program runs on any Linux, however new the runner's is.
          - { os: ubuntu-latest, name: linux-x86_64, target: x86_64-unknown-linux-musl, suffix: "", zip: zip }
          - { os: macos-latest, name: macos-arm64, target: aarch64-apple-darwin, suffix: "", zip: zip }
          - { os: windows-latest, name: windows-x86_64, target: x86_64-pc-windows-msvc, suffix: .exe, zip: 7z a }
    runs-on: ${{ matrix.os }}
    env:
      CARGO_BUILD_TARGET: ${{ matrix.target }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y musl-tools
      - run: rustup toolchain install stable --profile minimal --target "$CARGO_BUILD_TARGET" && rustup default stable
      - run: cargo test --locked --release
      - uses: actions/download-artifact@v4
        with: { name: page, path: target/page }
      - run: cargo build --locked --release -p pbem-cli --features page
        env:
          PBEM_PAGE: ${{ needs.page.outputs.address }}
          # Invitations tell a newcomer where to get the program.
          PBEM_DOWNLOAD: ${{ github.server_url }}/${{ github.repository }}/releases/latest
      # A zip keeps the bit that lets a double click run the program.
      - run: |
          cp "target/$CARGO_BUILD_TARGET/release/pbem${{ matrix.suffix }}" .
          ${{ matrix.zip }} "pbem-${{ matrix.name }}.zip" "pbem${{ matrix.suffix }}" LICENSE-MIT LICENSE-APACHE
          gh release upload "$GITHUB_REF_NAME" "pbem-${{ matrix.name }}.zip"
        env:
          GH_TOKEN: ${{ github.token }}

  # The invitation's link finds no draft, so the release is published once it has all three programs.
  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions: { contents: write, pages: write, id-token: write }
    environment: github-pages
    steps:
      - uses: actions/deploy-pages@v4
      - run: gh release edit "$GITHUB_REF_NAME" --draft=false --latest --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
