# CI always plays the same seeds, so that it cannot flake. This plays new ones, and prints them.
name: nightly
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  fresh-seed:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 25
      - name: Draw the seed
        run: echo "SEED=$((RANDOM * 1000))" | tee -a "$GITHUB_ENV"
      - run: ./mvnw --batch-mode test -pl operator,speaker -am "-DfirstSeed=$SEED" -Dseeds=100 -Dtest.jit=
      - run: sudo --preserve-env=JAVA_HOME ./dev chaos "$SEED"
      - run: sudo --preserve-env=JAVA_HOME ./dev chaos --harmless "$SEED"
  # CI runs the lab on the pinned Kubernetes and Helm. These are the ends of the ranges that the manual states.
  kubernetes:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {kubernetes: 1.31.4, helm: 3.14.4}
          - {kubernetes: 1.34.3, helm: 4.2.0}
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    env:
      FAIRLEAD_KUBERNETES: ${{ matrix.kubernetes }}
      FAIRLEAD_HELM: ${{ matrix.helm }}
    steps:
      - uses: actions/checkout@v4
        with:
          # The upgrade tests build earlier releases.
          fetch-depth: 0
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 25
      - run: sudo --preserve-env=JAVA_HOME,FAIRLEAD_KUBERNETES,FAIRLEAD_HELM ./dev test
