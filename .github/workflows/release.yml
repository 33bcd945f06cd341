# Publishes the three images when a version is tagged.
# It does nothing until the repository has the variable REGISTRY (host/namespace) and the two secrets below.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  images:
    if: vars.REGISTRY != ''
    runs-on: ubuntu-latest
    strategy:
      matrix:
        include:
          - {target: analysis, image: vafscope}
          - {target: train, image: vafscope-train}
          - {target: sources, image: vafscope-sources}
    env:
      ENGINE: docker
      REGISTRY: ${{ vars.REGISTRY }}
      TARGET: ${{ matrix.target }}
      IMAGE: ${{ matrix.image }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: containers/build "$TARGET"
      - name: Check that the tag is the package's version, then publish
        env:
          REGISTRY_USER: ${{ secrets.REGISTRY_USER }}
          REGISTRY_TOKEN: ${{ secrets.REGISTRY_TOKEN }}
        run: |
          name="$IMAGE:${GITHUB_REF_NAME#v}"
          docker run --rm --pull never "localhost/$name" vafscope --version
          docker login --username "$REGISTRY_USER" --password-stdin "${REGISTRY%%/*}" <<<"$REGISTRY_TOKEN"
          docker tag "localhost/$name" "$REGISTRY/$name"
          docker push "$REGISTRY/$name"
