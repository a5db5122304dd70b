# Runs git alltoone, then Git LFS.
alltoone_program=@PROGRAM@

alltoone_has_new_memory() {
	[ -f context/state.json ] && [ -n "$(git ls-files --others --exclude-standard -- @PATHS@)" ]
}

# A guard may arrive by any checkout, so its line is looked for. A closed decision keeps that line.
alltoone_has_guards() {
	if [ -d "$alltoone_folder/../alltoone/memory" ]; then
		grep -qsiE '@GUARD@' "$alltoone_folder/../alltoone/memory/context/details.md"
		return
	fi
	if [ -d context ]; then alltoone_where=--untracked; else alltoone_where=--cached; fi
	git grep $alltoone_where -qiE '@GUARD@' -- context/details.md 'context/changes/*.txt' 2>/dev/null || return
	alltoone_none=$(git rev-parse --git-path alltoone/no-guards)
	[ -d context ] || return 0
	for alltoone_path in context handoff.md HANDOFF.md context/* context/changes/*; do
		[ ! -e "$alltoone_path" ] || [ "$alltoone_none" -nt "$alltoone_path" ] || return 0
	done
	return 1
}

alltoone_has_work() {
	alltoone_job=$alltoone_hook
	[ "$alltoone_name" = "$alltoone_hook" ] || return
	case $alltoone_hook in
	pre-commit)
		# Memory may be in any folder, and git would try such a pathspec on every file of the index.
		case $(git diff --cached --name-only --no-renames --no-ext-diff) in @STAGED@) return 0 ;; esac
		if [ -d "$alltoone_folder/../alltoone/below" ] || alltoone_has_new_memory; then return 0; fi
		alltoone_job=guards
		alltoone_has_guards
		;;
	post-rewrite) [ "$1" = rebase ] ;;
	esac
}

# Git LFS installs no hook where it finds one, and without its pre-push the remote gets only pointers.
alltoone_stands_in_for_lfs() {
	case $alltoone_name in pre-push | post-merge) ;; *) return 1 ;; esac
	if [ -x "$alltoone_kept" ] && grep -q "^git lfs $alltoone_name" "$alltoone_kept"; then return 1; fi
	[ -d "$alltoone_folder/../lfs/objects" ] || git config --get lfs.storage >/dev/null
}

if alltoone_has_work "$@"; then
	if [ -x "$alltoone_program" ]; then
		# Only a verdict stops git. A program that can't start must not.
		alltoone_feed "$alltoone_program" hook "$alltoone_job" -- "$@" || [ $? != 86 ] || exit 1
	else
		echo "alltoone: $alltoone_program is gone, so memory is not checked. Fix: git alltoone install" >&2
	fi
fi
if alltoone_stands_in_for_lfs; then
	if command -v git-lfs >/dev/null 2>&1; then
		alltoone_feed git lfs "$alltoone_name" "$@" || exit
	elif git config --get filter.lfs.clean >/dev/null; then
		echo "alltoone: this clone uses Git LFS, but git-lfs is not on PATH. Fix: install it, or remove filter.lfs from git's config" >&2
		exit 2
	fi
fi
