# Publishes the image, the chart and the plain manifest for a tag such as v0.1.0.
name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: write
  packages: write
jobs:
  publish:
    runs-on: ubuntu-24.04
    container: debian:trixie
    defaults:
      run:
        shell: bash
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - name: Install the tools
        run: |
          apt-get update
          apt-get install -y --no-install-recommends buildah ca-certificates curl gh git openjdk-25-jdk-headless unzip
      - uses: actions/checkout@v4
      - uses: azure/setup-helm@v4
      - name: Name the release
        run: |
          source scripts/image.sh
          if [[ $GITHUB_REF_NAME != "v$(product_version)" ]]; then
            echo "The tag must be v$(product_version), the chart's appVersion." >&2
            exit 1
          fi
          {
            echo "VERSION=$(product_version)"
            echo "REGISTRY=ghcr.io/${GITHUB_REPOSITORY_OWNER,,}"
          } >> "$GITHUB_ENV"
      - name: Publish one image for both architectures
        env:
          STORAGE_DRIVER: vfs
        run: |
          buildah login --username "$GITHUB_ACTOR" --password-stdin ghcr.io <<< "$GH_TOKEN"
          buildah manifest create both
          for arch in amd64 arm64; do
            ./dev image --arch "$arch"
            buildah manifest add both "docker-archive:dist/target/image-$arch.tar"
          done
          buildah manifest push --all both "docker://$REGISTRY/fairlead:$VERSION"
      - name: Publish the chart and the manifest
        run: |
          sed -i "s|repository: fairlead$|repository: $REGISTRY/fairlead|" charts/fairlead/values.yaml
          helm registry login --username "$GITHUB_ACTOR" --password-stdin ghcr.io <<< "$GH_TOKEN"
          helm package charts/fairlead
          helm push "fairlead-$VERSION.tgz" "oci://$REGISTRY/charts"
          scripts/manifest.sh > fairlead.yaml
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes fairlead.yaml
