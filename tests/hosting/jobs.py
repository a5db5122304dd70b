"""Runs the shell steps of our CI files, in a fresh clone, as a site's runner would."""

import re
import tempfile
from pathlib import Path

import yaml

from tests.world import Clone

CHECK, GATHER = "alltoone-check", "alltoone-gather"


def checkout(world, origin, ref, *options):
    """With no hooks, no driver and no user. HEAD is on no branch."""
    clone = Clone(world, Path(tempfile.mkdtemp(dir=world.folder)))
    clone.git("clone", "--quiet", *options, origin, ".")
    clone.git("fetch", "--quiet", "origin", ref)
    clone.git("checkout", "--quiet", "--detach", "FETCH_HEAD")
    return clone


def run_actions(clone, text, github, secrets=(), install=None):
    """Gives the last step that ran. `install` is pip's environment; without it nothing is installed."""
    workflow, paths = yaml.safe_load(text), Path(f"{clone.path}.paths")
    (job,) = workflow["jobs"].values()
    env = _runners_env(clone, install) | {"GITHUB_PATH": str(paths)}
    for step in job["steps"]:
        if "uses" in step or step["name"] == "Install Python" or ("Install" in step["name"] and not install):
            continue
        given = workflow["env"] | step.get("env", {})
        values = {name: evaluated(value, github, secrets) for name, value in given.items()}
        done = clone.run("sh", "-ec", step["run"], env=env | values, code=None)
        if done.returncode:
            break
        if paths.exists():
            env["PATH"] = f"{paths.read_text().strip()}:{env['PATH']}"
    return done


def run_gitlab(clone, text, name, variables, install=None):
    jobs = yaml.safe_load(text)
    job = jobs[jobs[name]["extends"]] | jobs[name]
    script = "\n".join([*(job["before_script"] if install else ()), *job["script"]])
    env = _runners_env(clone, install) | job["variables"] | {"CI_DEFAULT_BRANCH": "main"} | variables
    return clone.run("bash", "-eo", "pipefail", "-c", script, env=env, code=None)


def evaluated(text, github, secrets=()):
    """Knows only names, and `||` between them."""

    def value(name):
        context, *keys = name.strip().split(".")
        if context == "secrets":
            return dict(secrets).get(keys[0], "")
        found = github
        for key in keys:
            found = found.get(key, {})
        return found or ""

    return re.sub(r"\$\{\{(.*?)\}\}", lambda m: next(filter(None, map(value, m[1].split("||"))), ""), text)


def _runners_env(clone, install):
    home = Path(f"{clone.path}.home")
    home.mkdir(exist_ok=True)
    return {"HOME": str(home), "TMPDIR": str(home), "PATH": clone.world.env["PATH"], **(install or {})}
