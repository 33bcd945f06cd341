# When a version is tagged: runs the tests, and builds the wheel, the conda package and the three images.
# Images are pushed once `tools/set-release --registry` has named a registry, with the two secrets below.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      options: --privileged
    steps:
      - run: apt-get update && apt-get install -y git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - name: Check that the tag is the package's version
        run: grep -F "__version__ = \"${GITHUB_REF_NAME#v}\"" src/vafscope/support/version.py
      - run: .ci/run

  packages:
    needs: test
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: build
          create-args: python=3.11 python-build conda-build
      - shell: bash -el {0}
        run: |
          python -m build
          conda build conda --override-channels --channel conda-forge --channel bioconda --output-folder dist/conda
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: dist

  images:
    needs: test
    runs-on: ubuntu-latest
    strategy:
      matrix:
        include:
          - {target: analysis, image: vafscope}
          - {target: train, image: vafscope-train}
          - {target: sources, image: vafscope-sources}
    env:
      ENGINE: docker
      TARGET: ${{ matrix.target }}
      IMAGE: ${{ matrix.image }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: containers/build "$TARGET"
      - name: Publish
        env:
          REGISTRY_USER: ${{ secrets.REGISTRY_USER }}
          REGISTRY_TOKEN: ${{ secrets.REGISTRY_TOKEN }}
        run: |
          registry=$(containers/build --registry)
          name="$registry/$IMAGE:${GITHUB_REF_NAME#v}"
          docker run --rm --pull never "$name" vafscope --version
          if [[ $registry != *.localhost ]]; then
            docker login --username "$REGISTRY_USER" --password-stdin "${registry%%/*}" <<<"$REGISTRY_TOKEN"
            docker push "$name"
          fi
