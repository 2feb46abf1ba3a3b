# This workflow has not been tried: it only runs on GitHub, and nothing has been built on macOS.
name: Release
on:
  push:
    tags: ["v*"]
jobs:
  downloads:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - name: Check that the tag is the version
        run: grep --fixed-strings "project(charpipe VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt
      - uses: actions/cache@v4
        with:
          path: ~/.cache/charpipe-release
          key: libraries-${{ hashFiles('tools/releasing/libraries.py') }}
      - run: tools/test-downloads
      - uses: actions/upload-artifact@v4
        with:
          name: downloads
          path: build/release
  publish:
    needs: downloads
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: downloads
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
  macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - run: brew install ninja autoconf autoconf-archive automake libtool && brew install --cask blender font-dejavu font-gnu-unifont
      - run: cp "$HOME"/Library/Fonts/unifont-[0-9]*.otf "$RUNNER_TEMP/unifont.otf"
      - run: npm install --prefix build --no-save --ignore-scripts gltf-validator@2.0.0-dev.3.10
      - run: git clone --depth 1 https://github.com/microsoft/vcpkg "$RUNNER_TEMP/vcpkg"
      - run: >-
          cmake -B build -G Ninja -DCHARPIPE_UNITY=ON -DVCPKG_MANIFEST_FEATURES=tests
          --toolchain "$RUNNER_TEMP/vcpkg/scripts/buildsystems/vcpkg.cmake"
          -DLABEL_FONT="$HOME/Library/Fonts/DejaVuSans.ttf"
          -DUNIVERSAL_FONT="$RUNNER_TEMP/unifont.otf"
      - run: cmake --build build
      # The scripted tests drive Debian's own tools.
      - run: ctest --test-dir build --output-on-failure --parallel 3 --label-exclude scripted
