"""What people did before they upgraded. A line is a verb, a git command, or one of `play`'s own words."""

import shlex

WORKFLOWS = {"direct": (), "pull-requests": ("--pull-requests",)}

# The first release has the verbs for these.
OF_BOTH = {
    "plain": """
        todo add "Buy shelves"
        todo add "Повторять запрос" --later
        todo add "超时后重试" --first
        todo add "Paint the door"
        todo edit Paint "Paint the doors"
        decide "Use MySQL" --why "we know it"
        question add "Which port?"
        question add "Open on Sundays?"
        file add app.py --role "the entry point"
        lesson "Tests hang" --cause "a lock" --fix "close the cursor" --topic tests
        remember "Deploys stop on Fridays" --kind convention
        remember "I dread the stand-up" --kind feeling --scope private
        settle
        decide "Use SQLite" --why "one file" --supersedes MySQL --yes
        question resolve port --answer 8080
        question pause Sundays
        file add app.py --role "the server" --yes
        lesson "Tests hang" --cause "a socket"
        goal "Send reminders" --yes
        todo done shelves
        todo add "Buy shelves"
        todo add "Sweep up"
        config limits.decisions 4
        scratch "Halfway through"
        pack --note "Planned the refunds"
    """,
    "folded": """
        config limits.decisions 2
        config limits.decisions_bytes 700
        config limits.tasks 2
        times 12 decide "Keep table N in SQLite" --why "one file to back up"
        times 7 lesson "Step N hangs" --fix "retry"
        times 5 todo add "Export report N"
        settle
        revoke "table 0" --yes
        revoke "table 2" --yes
        decide "Keep table 2 in SQLite" --why "one file to back up"
        todo done "report 0"
        todo edit "report 4" "Export the last report"
        todo add "Export the totals" --first
    """,
    "disputes": """
        todo add "Sweep up"
        todo add "Paint the door"
        decide "Use MySQL" --why "we know it"
        question add "Which port?"
        settle
        git switch --create side
        goal "Send letters" --yes
        todo edit Sweep "Sweep the yard"
        decide "Use SQLite" --why "one file" --supersedes MySQL --yes
        question resolve port --answer 8080
        todo done door
        commit
        git switch main
        goal "Send reminders" --yes
        decide "Use Postgres" --why "many writers" --supersedes MySQL --yes
        question resolve port --answer 9090
        todo done Sweep
        todo edit door "Paint the doors"
        commit
        git merge side
    """,
    "in doubt": """
        todo add "Sweep up"
        settle
        git switch --create side
        todo add "Buy shelves"
        todo done shelves
        commit
        git switch main
        todo add "Buy shelves"
        commit
        git merge side
    """,
    "lines that a merge left": """
        config limits.tasks 2
        config limits.decisions 1
        times 5 todo add "Export report N"
        decide "Use MySQL" --why "we know it"
        settle
        git switch --create side
        todo done "report 2"
        revoke MySQL --yes
        commit
        git switch main
        todo done "report 0"
        decide "Use Redis" --why "queues"
        commit
        git merge side
    """,
    "hand edits": """
        todo add "Buy shelves"
        todo add "Paint the door"
        todo add "Sweep up"
        settle
        edit handoff.md "- [ ] Buy shelves" "- [x] Buy shelves"
        edit handoff.md "- [ ] Sweep up" "- [ ] Sweep up\\n- [ ] Typed by hand"
    """,
}

OF_THE_SECOND = {
    "details": """
        todo add "Measure the wall" --detail "Both sides" --priority 1
        todo add "Find a van" --owner Ann
        question add "Oak or pine?"
        question add "Which wall?"
        todo add "Buy shelves" --after Measure --after van --after Oak --after "Which wall"
        todo add "Water the plants" --detail "Twice"
        todo note plants "Half done"
        decide "Use SQLite" --why "one file" --rejected Oracle --rejected MySQL --pin
        lesson "Tests hang" --fix "close the cursor"
        pin "Tests hang"
        remember "Deploys stop on Fridays" --kind convention
        remember "Staging reads app.py"
        pin "Staging reads"
        confirm "Deploys stop"
        settle
        todo edit Measure "Measure the north wall"
        todo edit Measure "Measure the south wall"
        todo note Measure "The tape is short"
        todo done van --note "Borrowed one"
        question resolve "Which wall" --answer South
        todo done plants
        todo add "Water the plants"
        todo add "Hang the shelves" --after "Buy shelves" --priority 3
        todo edit "Buy shelves" "Buy oak shelves" --priority 0
        todo start Measure
    """,
    "fields side by side": """
        todo add "Measure the wall"
        todo add "Buy shelves" --priority 2 --detail "Three"
        settle
        git switch --create side
        todo edit shelves --priority 1 --owner Ann --after Measure
        todo note shelves "Asked the shop"
        commit
        git switch main
        todo edit shelves "Buy oak shelves" --priority 3 --owner Bob
        todo note shelves "Asked the yard"
        todo edit Measure "Measure the north wall"
        commit
        git merge side
    """,
    "forgotten": """
        lesson "Tests hang"
        lesson "Builds hang"
        remember "Staging is reset every night"
        remember "Mails go to a sink"
        settle
        forget "Tests hang" --yes
        forget "Staging is reset" --yes
    """,
}

OF_PULL_REQUESTS = {
    "a file that comes back": """
        git switch --create side
        todo add "Buy shelves" --priority 1
        remember "Mails go to a sink"
        commit
        git switch main
        squash side
        settle
        todo done shelves
        forget "Mails go" --yes
        settle
        git checkout side -- context/changes
        commit
    """,
    "a follower that landed first": """
        todo add "Sweep up"
        settle
        git switch --create side
        todo add "Buy shelves"
        commit
        todo done shelves
        commit
        git switch main
        git cherry-pick side
        settle
        git cherry-pick side~1
    """,
    "a reverted pull request": """
        todo add "Sweep up"
        todo add "Paint the door"
        settle
        git switch --create side
        todo add "Buy shelves"
        todo done Sweep
        commit
        git switch main
        squash side
        git revert HEAD
    """,
}

# For a branch that is open at the upgrade: what came before it, what it did, and what main does afterwards.
START = """
    config limits.tasks 4
    times 6 todo add "Export report N"
    todo add "Water the plants"
    decide "Use MySQL" --why "we know it"
    decide "Use Redis" --why "queues"
    question add "Which port?"
    question add "Open on Sundays?"
    file add app.py --role "the entry point"
    lesson "Tests hang" --cause "a lock"
    settle
"""
START_WITH_DETAILS = """
    todo edit plants --priority 1 --owner Bob --detail "Twice a week" --after "report 4"
    todo edit "report 4" --priority 2
    settle
"""
BRANCH = """
    todo add "Buy shelves"
    todo add "Sweep up"
    commit
    todo done Sweep
    todo done "report 0"
    todo drop "report 5"
    todo edit "report 1" "Export the first report"
    decide "Use SQLite" --why "one file" --supersedes MySQL --yes
    revoke Redis --yes
    question resolve port --answer 8080
    question pause Sundays
    file add app.py --role "the server" --yes
    lesson "Tests hang" --fix "close the cursor"
    lesson "Builds hang"
    remember "Deploys stop on Fridays" --kind convention
    goal "Send reminders" --yes
    commit
"""
BRANCH_WITH_DETAILS = """
    todo edit shelves --after "first report" --after "report 3" --priority 1
    todo edit "first report" --owner Ann
    todo edit "report 3" --detail "As a table"
    todo note plants "Half done"
    todo edit plants --priority 3 --owner Ann --detail "Once a week" --not-after "report 4"
    todo edit "report 4" "Export the fourth report"
    pin SQLite
    commit
"""
BRANCH_GOES_ON = """
    todo done shelves
    todo edit "first report" "Export the oldest report"
    todo add "Sweep up"
    commit
    git switch main
"""
MAIN = """
    todo add "Paint the door"
    todo done "report 2"
    todo edit "report 3" "Export the third report"
    todo done "third report"
    question pause port
    decide "Use Nginx" --why "it is there"
    settle
"""
LANDINGS = {
    "merge": "git merge side",
    "squash": "squash side",
    "rebase": "git rebase main side\ngit switch main\ngit merge side",
}


def play(clone, story):
    """`settle` commits, and gathers where changes wait. `times 3` repeats a line with 0, 1 and 2 for N."""
    for line in story.strip().splitlines():
        word, *rest = shlex.split(line)
        if word == "git":
            clone.git(*rest)
        elif word in ("commit", "settle"):
            clone.commit_all("Work", "--allow-empty")
            if word == "settle" and (clone.path / "context/changes").exists():
                clone.tool("gather")
        elif word == "squash":
            clone.git("merge", "--squash", *rest)
            clone.commit_all("Squashed")
        elif word == "times":
            for number in range(int(rest[0])):
                clone.tool(*(part.replace(" N", f" {number}") for part in rest[1:]))
        elif word == "edit":
            clone.edit(rest[0], rest[1], rest[2].replace("\\n", "\n"))
        else:
            clone.tool(word, *rest)
