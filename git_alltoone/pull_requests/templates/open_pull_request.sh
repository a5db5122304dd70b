push --force origin HEAD:refs/heads/alltoone/gather
request=$(python3 -I -c 'import json, os; print(json.dumps(
  {"title": "Gather memory", "head": "alltoone/gather", "base": os.environ["BRANCH"]}))')
if ! answer=$(curl --silent --show-error --fail-with-body --data "$request" \
  --header "Authorization: token $TOKEN" --header "Content-Type: application/json" "$PULLS" 2>&1); then
  case "$answer" in
    *"pull request already exists"*) ;;
    *)
      echo "The pull request was not opened: $answer" >&2
      echo "Put a token that may open one in the secret ALLTOONE_TOKEN." >&2
      exit 1
      ;;
  esac
fi
