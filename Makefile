PYTHON ?= python3
BIN := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
DEV := .venv/$(BIN)
# .venv is installed without bytecode, which is quicker, so Python must keep what it compiles.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: test pytest test-slow browser test-page picture test-hosts test-models test-hosting test-neighbours test-formatters test-pre-commit test-upgrade lint demo simulate bench bench-claims bench-page man messages plugins examples clean

# Lint runs beside the tests. Both run to their end, and either fails the run.
test: .venv/ready
	$(MAKE) --no-print-directory --jobs=2 --keep-going lint pytest

pytest: browser
	$(DEV)/python -m pytest -q -rfEs -n auto --dist worksteal -m "not slow"

# Opt-in: a kill and a full disk at every step of repair and sync.
test-slow: .venv/ready
	$(DEV)/python -m pytest -q -n auto -m slow

# Where no browser can be had, the tests that need one are skipped, and say so.
browser: .venv/ready
	$(DEV)/python tests/web/chromium.py

# Opt-in: it needs Firefox and npm, and downloads axe-core. The latest Playwright can't drive Firefox ESR.
BROWSERS ?= chromium firefox
test-page: browser .venv/page/ready
	PYTHONPATH=.venv/page BROWSERS="$(BROWSERS)" $(DEV)/python -m pytest -v \
		$(addprefix tests/web/,browser_test.py real_browsers.py both_widths.py every_action.py)

.venv/page/ready: .venv/ready
	$(DEV)/python -m pip install --quiet --disable-pip-version-check --upgrade --target $(@D) playwright==1.62.0
	npm install --prefix $(@D) --ignore-scripts --no-audit --no-fund axe-core@4
	touch $@

picture: browser
	$(DEV)/python -m tests.web.sample

# Opt-in: it needs Node.js 24 and downloads the hosts' own programs.
HOST_CLIS ?= .venv-hosts
test-hosts: .venv/ready $(HOST_CLIS)/ready $(patsubst %,$(HOST_CLIS)/%/ready,claude opencode2 dsh)
	HOST_CLIS="$(HOST_CLIS)" $(DEV)/python -m pytest -v tests/hosts/real_hosts.py

$(HOST_CLIS)/ready:
	npm install --prefix "$(HOST_CLIS)" --ignore-scripts --no-audit --no-fund @openai/codex@0.177.3 \
		@google/gemini-cli@0.72.0 @qwen-code/qwen-code@0.24.4 @github/copilot@1.0.102 \
		opencode-ai@1.19.5 @opencode-ai/plugin@1.19.3
	node "$(HOST_CLIS)/node_modules/opencode-ai/postinstall.mjs"
	touch $@

$(HOST_CLIS)/claude/ready:
	npm install --prefix "$(@D)" --ignore-scripts --no-audit --no-fund @anthropic-ai/claude-code@2.1.358
	node "$(@D)/node_modules/@anthropic-ai/claude-code/install.cjs"
	touch $@

# Apart, since it too has a program called opencode.
$(HOST_CLIS)/opencode2/ready:
	npm install --prefix "$(@D)" --ignore-scripts --no-audit --no-fund @opencode/cli@2.2.5
	node "$(@D)/node_modules/@opencode/cli/postinstall.mjs"
	touch $@

# npm can't work out DSH's peer dependencies, and DSH doesn't start on a newer Cordis, so both are named here.
CORDIS := cordis@4.0.1 $(addprefix cordis-plugin-,group@1.0.1 hmr@1.0.16 include@1.0.6 loader@1.0.2 timer@1.1.3)
DSH_PEERS := anonymous-user-id atomic-write bash-local code-runtime compaction fs invariants output-retention \
	sandbox scope session-telemetry session-title-llm shell spill subagent-in-process-driver timeout workflow
$(HOST_CLIS)/dsh/ready:
	npm install --prefix "$(HOST_CLIS)/dsh" --ignore-scripts --no-audit --no-fund --legacy-peer-deps \
		@deepseek-ai/dsh@0.1.0-rc.8 $(DSH_PEERS:%=@deepseek-ai/dsh-%@0.1.0-rc.8) $(CORDIS:%=@deepseek-ai/%)
	touch $@

# Opt-in: it needs Linux and micromamba, and downloads Gitea and the checkers of CI files.
HOSTING ?= .venv-hosting
test-hosting: .venv/wheels/ready $(HOSTING)/ready
	HOSTING="$(abspath $(HOSTING))" $(DEV)/python -m pytest -v tests/hosting/real_*.py

$(HOSTING)/ready:
	micromamba create --yes --quiet --prefix "$(abspath $(HOSTING))" -c conda-forge \
		"gitea=1.25" actionlint shellcheck check-jsonschema
	touch $@

# Opt-in: it needs micromamba and npm, and downloads the other programs that install git hooks.
NEIGHBOURS ?= .venv-neighbours
test-neighbours: .venv/ready $(NEIGHBOURS)/ready
	NEIGHBOURS="$(NEIGHBOURS)" $(DEV)/python -m pytest -v tests/githooks/real_neighbours.py

$(NEIGHBOURS)/ready:
	micromamba create --yes --quiet --prefix "$(abspath $(NEIGHBOURS))/new" -c conda-forge git-lfs lefthook
	micromamba create --yes --quiet --prefix "$(abspath $(NEIGHBOURS))/old" -c conda-forge "git<2.24"
	npm install --prefix "$(NEIGHBOURS)" --ignore-scripts --no-audit --no-fund husky@9.1.7
	touch $@

# Opt-in: it needs Node.js, and downloads prettier.
test-formatters: .venv/ready
	npm install --prefix .venv/formatters --ignore-scripts --no-audit --no-fund prettier@3
	PRETTIER="$(CURDIR)/.venv/formatters/node_modules/.bin/prettier" \
		$(DEV)/python -m pytest -q -n auto tests/formats/formatters_test.py

# Opt-in: pre-commit clones HEAD and installs it, so commit first.
test-pre-commit: .venv/wheels/ready
	$(DEV)/python -m pytest -v tests/githooks/real_framework.py

# Opt-in: it installs the earlier releases from this repository's history, so it needs a full clone.
test-upgrade: .venv/wheels/ready .venv/first-release/ready .venv/second-release/ready
	$(DEV)/python -m pytest -v $(addprefix tests/upgrade/,in_place.py interface.py migration.py)

first_release := f1d16fc
second_release := 7a1a0f6
.venv/%-release/ready: .venv/ready
	git archive --prefix=$*-release/ --output .venv/$*-release.tar $($*_release)
	tar -xf .venv/$*-release.tar -C .venv
	$(DEV)/python -m pip wheel --quiet --disable-pip-version-check --wheel-dir .venv/wheels "./$(@D)[mcp,ui]"
	touch $@

# Tests have a HOME of their own, without your pip settings, so what they install is fetched here.
.venv/wheels/ready: .venv/ready
	$(DEV)/python -m pip wheel --quiet --disable-pip-version-check --wheel-dir $(@D) hatchling ".[mcp,ui]"
	touch $@

# Opt-in: it downloads about 1 GB of models from Hugging Face.
test-models: .venv/ready
	$(DEV)/python -m pytest -v tests/search/semantic/real_models.py

lint: .venv/ready
	$(DEV)/ruff check .
	$(DEV)/ruff format --check .
	$(DEV)/mypy
	$(DEV)/lint-imports

# The demo runs a regular install, as a user would have it.
demo:
	$(PYTHON) -m venv .venv-demo
	.venv-demo/$(BIN)/python -m pip install --quiet --disable-pip-version-check .
	PATH="$$PWD/.venv-demo/$(BIN):$$PATH" sh examples/demo.sh

# Opt-in: about two hours of CPU. It exits 0 only if no history has a fault. For fewer histories: make simulate HISTORIES=20
HISTORIES ?= 300
simulate: .venv/ready
	$(DEV)/python -m benchmarks.simulate pull-requests --histories $(HISTORIES); hub=$$?; \
		$(DEV)/python -m benchmarks.simulate direct --plain-git --histories $(HISTORIES) && exit $$hub

bench:
	$(PYTHON) -m venv .venv-bench
	.venv-bench/$(BIN)/python -m pip install --quiet --disable-pip-version-check . baton-handoff==1.7.0
	.venv-bench/$(BIN)/python -m benchmarks.speed

bench-claims: .venv/ready
	$(DEV)/python -m benchmarks.claims

bench-page: .venv/ready
	$(DEV)/python -m benchmarks.page

man: .venv/ready
	$(DEV)/git-alltoone help --man > docs/git-alltoone.1

messages: .venv/ready
	$(DEV)/python -m tests.locale.catalogs

examples: .venv/ready
	$(DEV)/python -m tests.docs.examples

plugins: .venv/ready
	$(DEV)/python -m git_alltoone.hosts.packages

# The editable install's import hook would double our start-up time, so a plain path takes its place.
.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(DEV)/python -m pip install --quiet --disable-pip-version-check --no-compile --editable ".[dev]"
	$(DEV)/python -c "from pathlib import Path; next(Path('.venv').rglob('*git_alltoone.pth')).write_text(str(Path.cwd()))"
	touch $@

clean:
	rm -rf .venv .venv-demo .venv-bench .venv-hosts .venv-hosting .venv-neighbours dist
