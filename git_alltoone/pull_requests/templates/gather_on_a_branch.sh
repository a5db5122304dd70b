git config user.name "git alltoone"
git config user.email alltoone@noreply.invalid
# A site may lock the branch while its request is in a merge queue. Its landing starts this job again.
push() {
  if said=$(git push "$@" 2>&1); then
    printf '%s\n' "$said"
    return
  fi
  printf '%s\n' "$said" >&2
  case "$said" in
    *"merge queue"* | *"queued for merging"*)
      echo "The last gathering is in the merge queue. The changes wait for the next run."
      exit 0
      ;;
  esac
  @let_it_push@
  exit 1
}
base=
# Built again if the default branch moved meanwhile, so that a slow run leaves nothing stale.
for _ in 1 2 3 4 5; do
  git fetch --quiet origin "refs/heads/$BRANCH"
  if [ "$(git rev-parse FETCH_HEAD)" = "$base" ]; then
    break
  fi
  base=$(git rev-parse FETCH_HEAD)
  git checkout --quiet -B alltoone/gather "$base"
  git alltoone gather
  if [ "$(git rev-parse HEAD)" != "$base" ]; then
    @propose@
  elif git ls-remote --exit-code origin refs/heads/alltoone/gather >/dev/null; then
    # It has landed, or what it gathered was reverted.
    push origin :refs/heads/alltoone/gather
  fi
done
