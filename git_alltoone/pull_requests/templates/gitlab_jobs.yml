.alltoone:
  stage: test
  image: python:3.13
  needs: []
  inherit:
    default: [tags]
  variables:
    # What pip installs: the address of git-alltoone's repository or wheel.
    ALLTOONE_PACKAGE: @package@
    GIT_STRATEGY: clone
    GIT_DEPTH: "0"
  before_script:
    - |
      @install@
      export PATH="$tool/bin:$PATH"

# It has no rules, so it joins the pipelines that the project has. A rule for merge requests could start
# a second pipeline with this job alone, whose success could hide a failure of the project's own.
alltoone-check:
  extends: .alltoone
  script:
    - |
      BRANCH="${CI_MERGE_REQUEST_TARGET_BRANCH_NAME:-$CI_DEFAULT_BRANCH}"
      git fetch --quiet origin "+refs/heads/$BRANCH:refs/remotes/origin/$BRANCH"
      git alltoone check --range "origin/$BRANCH..HEAD" --code-quality alltoone-findings.json
  artifacts:
    reports:
      codequality: alltoone-findings.json

alltoone-gather:
  extends: .alltoone
  resource_group: alltoone-gather
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      changes: ["context/**/*", handoff.md, HANDOFF.md]
  script:
    - |
      BRANCH="$CI_DEFAULT_BRANCH"
      if [ -n "${ALLTOONE_TOKEN:-}" ]; then
        git remote set-url origin "${CI_PROJECT_URL%%://*}://oauth2:$ALLTOONE_TOKEN@${CI_PROJECT_URL#*://}.git"
      fi
      @gather@
