"""state.json against its published schema, which names every breach where the reader stops at the first."""

import json

import jsonschema

from git_alltoone.formats.json_text import read_object
from git_alltoone.model import names
from git_alltoone.model.assets import asset
from git_alltoone.model.findings import Finding
from git_alltoone.project.project import Project
from git_alltoone.text.escaping import printable
from git_alltoone.text.secrets import mask


def with_every_breach(project: Project, findings: list[Finding]) -> list[Finding]:
    """Takes the place of a finding that state.json has a wrong type, if there is more than one to tell."""
    first = next((f for f in findings if (f.code, f.subject) == ("wrong-type", names.STATE)), None)
    text = project.read().get(names.STATE, b"").decode() if first else ""
    if not first or not text.lstrip("\ufeff \r\n").startswith("{"):
        return findings
    validator = jsonschema.Draft202012Validator(json.loads(asset("schemas/state.schema.json")))
    breaches = [
        first._replace(message=printable(f"{names.STATE}: {error.json_path}: {mask(error.message)[:200]}"))
        for error in validator.iter_errors(read_object(names.STATE, text))
    ]
    return [*breaches[:20], *(f for f in findings if f is not first)] if len(breaches) > 1 else findings
