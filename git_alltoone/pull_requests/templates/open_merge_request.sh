push --force origin HEAD:refs/heads/alltoone/gather -o merge_request.create \
  -o merge_request.target="$BRANCH" -o merge_request.title="Gather memory"
