name: Check memory

on: @events@

permissions:
  contents: read

env:
  # What pip installs: the address of git-alltoone's repository or wheel.
  ALLTOONE_PACKAGE: @package@

jobs:
  alltoone-check:
    @runner@
    steps:
      - uses: @checkout@
        with:
          fetch-depth: 0
      @python@
      - name: Install git alltoone
        run: |
          @install@
          echo "$tool/bin" >>"$GITHUB_PATH"
      - name: Check the pull request
        env:
          BRANCH: ${{ github.base_ref }}
          @queued_on@
        run: git alltoone check --range "@base@..HEAD"
