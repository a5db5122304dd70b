"""The model for search by meaning."""

from git_alltoone.cli.call import Call, verb
from git_alltoone.cli.terminal import complain, show, show_json, tell
from git_alltoone.model.errors import ModelFailed
from git_alltoone.recall import semantic_model


@verb("model [--json]", "Show whether recall searches by meaning on this machine, and with which model")
def model(call: Call) -> int:
    chosen, failure = None, None
    try:
        if chosen := semantic_model.choice():
            semantic_model.load(chosen)
    except ModelFailed as caught:
        failure = caught
    state = "broken" if failure else "on" if chosen else "off"
    if call.flag("--json"):
        name, folder = (chosen.name, chosen.folder) if chosen else ("", "")
        show_json({"state": state, "name": name, "folder": folder})
    elif chosen:
        show(f"Search by meaning is {state}: {chosen.name}, in {chosen.folder}")
    elif not failure:
        show("Search by meaning is off. To turn it on: git alltoone model get")
    if failure:
        complain(failure.message, failure.fix)
    return 1 if failure else 0


@verb("model get [NAME]", "Download a model from Hugging Face, or take a folder, and search by meaning")
def get(call: Call) -> None:
    chosen = semantic_model.get(call.value("NAME"), tell)
    show(f"Search by meaning is on: {chosen.name}\nThe next recall in each project reads all its memory once")


@verb("model off", "Search by words alone, and remove the prepared model")
def off(call: Call) -> None:
    show("Search by meaning is off" + ("" if semantic_model.turn_off() else " already"))
