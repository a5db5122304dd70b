# They judge what is staged, whichever files it is: a `files` filter would let a deleted state.json through.
- id: alltoone-bump
  name: alltoone bump
  description: Gives a commit that changes memory its next version. It edits the work tree and fails once.
  entry: git-alltoone hook bump
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit]
- id: alltoone-lockstep
  name: alltoone lockstep
  description: Blocks a commit in which handoff.md and its twins disagree.
  entry: git-alltoone hook lockstep
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit]
- id: alltoone-health
  name: alltoone health
  description: Blocks a commit that breaks a decision's guard, or brings broken files, conflict markers or secrets into memory.
  entry: git-alltoone hook health
  verbose: true # Or its warning of memory that the commit leaves out would be hidden.
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit]
