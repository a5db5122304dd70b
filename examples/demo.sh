#!/bin/sh
# The main job in a temporary folder: init, two clones, a blocked commit, a clean pull,
# two pull requests, a guard and a briefing.
set -eu

demo=$(mktemp -d)
trap 'rm -rf "$demo"' EXIT
export HOME="$demo" USERPROFILE="$demo" GIT_CONFIG_NOSYSTEM=1 GIT_CONFIG_GLOBAL="$demo/gitconfig"
export ALLTOONE_HOME="$demo/global" GIT_EDITOR=true GIT_PAGER=cat
git config --global user.name Demo
git config --global user.email demo@example.invalid
git config --global init.defaultBranch main

step() { printf '\n== %s\n' "$1"; }
run() {
	printf '%s$ %s\n' "${PWD##*/}" "$*"
	"$@" 2>&1
}

step "A project on the laptop gets its memory"
cd "$demo"
git init --quiet --bare origin.git
git init --quiet laptop
cd laptop
printf '# Invoices\n\nSend invoices on time.\n' >README.md
git add README.md
git commit --quiet --message "Start"
run git alltoone init
run git alltoone todo add "Add retry on timeout"
run git alltoone decide "Keep the queue in SQLite" --why "one file to back up"
run git alltoone pack
git remote add origin ../origin.git
git push --quiet --set-upstream origin main

step "The desktop clones it, and rewords the task"
git clone --quiet ../origin.git ../desktop
cd ../desktop
run git alltoone todo edit "retry" "Add retry on timeout and on 503"

step "A hand edit to one copy alone is blocked, and the message has the fix"
awk '{ print } /^- \[ \] Add retry/ { print "- [ ] Write the changelog" }' handoff.md >edited && mv edited handoff.md
if run git commit --all --message "Plan the release"; then
	echo "The commit should have been blocked" >&2
	exit 1
fi
run git alltoone repair --stage
run git commit --quiet --message "Plan the release"

step "Meanwhile the laptop closes that task and adds another"
cd ../laptop
run git alltoone todo done "retry"
run git alltoone todo add "Email a receipt"
run git alltoone sync

step "The pull is clean, and asks whether the wider task is done too"
cd ../desktop
run git pull --quiet --no-rebase
run git alltoone todo reopen "retry"
run git alltoone pack
run git alltoone check --strict

step "A team that merges by the button switches the workflow"
run git alltoone config workflow pull-requests
run git alltoone sync

step "Two pull requests start from one commit, and each adds one small file"
git switch --quiet --create receipts
run git alltoone todo done "receipt"
run git alltoone todo add "Attach the receipt as PDF"
run git alltoone pack
git push --quiet origin receipts
git switch --quiet main
cd ../laptop
git pull --quiet --no-rebase
git switch --quiet --create changelog
run git alltoone todo done "changelog"
run git alltoone decide "Release on Tuesdays" --why "support is in all week"
run git alltoone pack
run git diff --stat main
run cat context/changes/*.txt
git push --quiet origin changelog

step "Both land as on a hosting site, with no driver and no hooks: one merged, one squashed"
git clone --quiet ../origin.git ../site
cd ../site
run git merge --quiet --no-ff --no-edit origin/receipts
run git merge --quiet --squash origin/changelog
git commit --quiet --message "Write the changelog (#2)"
git push --quiet

step "CI gathers the changes into the shared files"
git clone --quiet ../origin.git ../ci
cd ../ci
run git alltoone gather
git push --quiet
cd ../desktop
git pull --quiet --no-rebase
run git alltoone check --strict

step "A decision guards the code, and stops a commit with its reason"
run git alltoone guard SQLite --forbid 'import redis'
run git alltoone pack
printf 'import redis\n' >queue.py
git add queue.py
if run git commit --message "Move the queue"; then
	echo "The commit should have been stopped" >&2
	exit 1
fi
git rm --quiet --force queue.py

step "A new chat is briefed"
run git alltoone resume
