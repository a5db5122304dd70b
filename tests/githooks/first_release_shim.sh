# Runs the hook that was here before, then git alltoone. Lines outside this block are yours.
alltoone_hook=@HOOK@
alltoone_program=@PROGRAM@
alltoone_kept="${0%/*}/$alltoone_hook.before-alltoone"
alltoone_input=
case $alltoone_hook in pre-push | post-rewrite) alltoone_input=$(cat) ;; esac

alltoone_feed() {
	if [ -n "$alltoone_input" ]; then printf '%s\n' "$alltoone_input" | "$@"; else "$@"; fi
}

alltoone_run_kept() {
	read -r alltoone_shell <"$alltoone_kept"
	case $alltoone_shell in
	'#!'*/sh | '#!'*' sh' | '#!'*bash)
		# Many shell hooks choose their work by their own name, so they are read under that name.
		if [ ! -L "$alltoone_kept" ] && ! grep -q BASH_SOURCE "$alltoone_kept"; then
			alltoone_feed ${alltoone_shell#??} -c '. "$0.before-alltoone"' "${0%/*}/$alltoone_hook" "$@"
			return
		fi
		;;
	esac
	# A linked hook may do the same, so it has a second link of its old name.
	if [ -L "$alltoone_kept" ] && [ -x "${0%/*}.before-alltoone/$alltoone_hook" ]; then
		alltoone_kept="${0%/*}.before-alltoone/$alltoone_hook"
	fi
	alltoone_feed "$alltoone_kept" "$@"
}

alltoone_has_work() {
	case $alltoone_hook in
	pre-commit) ! git diff --cached --quiet --no-ext-diff -- @PATHS@ ;;
	post-rewrite) [ "$1" = rebase ] ;;
	esac
}

if [ -x "$alltoone_kept" ]; then alltoone_run_kept "$@" || exit; fi
if alltoone_has_work "$@"; then
	if [ -x "$alltoone_program" ]; then
		alltoone_feed "$alltoone_program" hook "$alltoone_hook" -- "$@"
		# Only a verdict stops git. A program that can't start must not.
		if [ $? = 86 ]; then exit 1; fi
	else
		echo "alltoone: $alltoone_program is gone, so memory is not checked. Fix: git alltoone install" >&2
	fi
fi
if [ -n "$alltoone_input" ]; then
	exec <<ALLTOONE_INPUT
$alltoone_input
ALLTOONE_INPUT
fi
