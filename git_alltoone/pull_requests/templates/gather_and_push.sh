git config user.name "git alltoone"
git config user.email alltoone@noreply.invalid
base=
for _ in 1 2 3 4 5; do
  git fetch --quiet origin "refs/heads/$BRANCH"
  if [ "$(git rev-parse FETCH_HEAD)" = "$base" ]; then
    echo "This job may not push to $BRANCH. Let it, or run: git alltoone ci @site@ --protected" >&2
    @let_it_push@
    exit 1
  fi
  base=$(git rev-parse FETCH_HEAD)
  git checkout --quiet -B alltoone/gather "$base"
  git alltoone gather
  if [ "$(git rev-parse HEAD)" = "$base" ] || git push origin "HEAD:refs/heads/$BRANCH"; then
    exit 0
  fi
done
echo "Somebody pushed first each time. The changes wait for the next run."
