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
