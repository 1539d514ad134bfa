# Types the README's commands on kind and minikube, with their official images.
name: smoke
on:
  pull_request:
  push:
    branches: [main]
  workflow_call:
    inputs:
      native:
        description: Install the native program that the calling workflow has built, and only on kind.
        type: boolean
        default: false
permissions:
  contents: read
jobs:
  smoke:
    strategy:
      fail-fast: false
      matrix:
        cluster: ${{ fromJSON(inputs.native && '["kind"]' || '["kind", "minikube"]') }}
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 40
    env:
      FAIRLEAD_RUNTIME: ${{ inputs.native && 'native' || 'jvm' }}
      # kind gets the oldest Kubernetes that Fairlead supports.
      FAIRLEAD_KUBERNETES: ${{ matrix.cluster == 'kind' && '1.31.4' || '' }}
    steps:
      - uses: actions/checkout@v4
      - if: matrix.cluster == 'kind'
        uses: helm/kind-action@v1
        with:
          install_only: true
      - if: matrix.cluster == 'minikube'
        uses: medyagh/setup-minikube@latest
        with:
          start: false
      - if: inputs.native
        uses: ./.github/actions/native-program
      - run: ./dev node ${{ matrix.cluster }}
      - if: failure()
        run: cat e2e/target/lab-logs/terminal.log
