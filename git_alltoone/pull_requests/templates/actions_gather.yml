name: Gather memory

on:
  push:
    branches: ["**"]
    paths: ["context/**", handoff.md, HANDOFF.md]
  workflow_dispatch:

permissions:
  @permissions@

concurrency:
  group: alltoone-gather-${{ github.ref }}
  cancel-in-progress: false

env:
  # What pip installs: the address of git-alltoone's repository or wheel.
  ALLTOONE_PACKAGE: @package@

jobs:
  alltoone-gather:
    if: github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
    @runner@
    steps:
      - uses: @checkout@
        with:
          fetch-depth: 0
          token: ${{ secrets.ALLTOONE_TOKEN || github.token }}
      @python@
      - name: Install git alltoone
        run: |
          @install@
          echo "$tool/bin" >>"$GITHUB_PATH"
      - name: Gather
        env:
          BRANCH: ${{ github.event.repository.default_branch }}
          @api@
        run: |
          @gather@
