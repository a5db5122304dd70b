"""What we put in a host's folder in the user's home: the skill, local memory's hooks, and DSH's own."""

import json
import os
from contextlib import suppress

from git_alltoone.disk.folder import Folder, write_whole
from git_alltoone.hosts import dsh, wiring
from git_alltoone.hosts.loose_json import record_of
from git_alltoone.hosts.plan import Plan
from git_alltoone.hosts.table import Host
from git_alltoone.locale import _

EVERYWHERE = "*"

# One config serves all projects, so this says which of them still need ours.
_LEDGER = "alltoone.json"


class Home:
    def __init__(self, host: Host) -> None:
        self.host = host
        self._folder = Folder(root := os.path.realpath(host.folder()))
        self._was = record_of(self._folder.read(_LEDGER) or b"")
        users = self._was.get("projects")
        self._users = [user for user in users if isinstance(user, str)] if isinstance(users, list) else []
        self.plan = Plan(root, self._was.get("found"), is_project=False)

    def has_skill(self) -> bool:
        return self.plan.has(wiring.user_skill(self.host))

    def serves(self, user: str) -> bool:
        return user in self._users and all(map(self.plan.has, wiring.local_additions(self.host)))

    def add(self, user: str, is_local: bool = False) -> None:
        """`user` is a project's root, or EVERYWHERE."""
        additions = [wiring.user_skill(self.host)] if user == EVERYWHERE else []
        additions += wiring.local_additions(self.host) if is_local else ()
        if self.host.name == "dsh":
            presets, skipped = dsh.derived_presets(wiring.protocol())
            additions += [*dsh.mounted(), *presets]
            self.plan.notices += skipped
        if (is_local or self.host.name == "dsh") and user not in self._users:
            self._users.append(user)
        for addition in additions:
            self.plan.add(addition, is_first_time=not self.plan.has(addition))

    def remove(self, user: str) -> None:
        additions = [wiring.user_skill(self.host)] if user == EVERYWHERE else []
        if self.host.name == "dsh" and (user in self._users or user == EVERYWHERE):
            self._users = [u for u in self._users if u != user and (u == EVERYWHERE or os.path.isdir(u))]
            if self._users:
                others = ", ".join(_("every folder") if u == EVERYWHERE else u for u in self._users)
                self.plan.notices.append(
                    _("DSH keeps the plugin, the MCP server and the presets, for {others}", others=others)
                )
            else:
                plugin, rows = dsh.mounted()
                self.plan.remove(rows)
                # Rows that the user has edited stay, and DSH won't start without the file that they name.
                additions += dsh.preset_files() if self.plan.has(rows) else [plugin, *dsh.preset_files()]
        elif user in self._users:
            self._users = [u for u in self._users if u != user and os.path.isdir(u)]
            additions += [] if self._users else wiring.local_additions(self.host)
        for addition in additions:
            self.plan.remove(addition)

    def save(self) -> dict[str, bytes | None]:
        """The changes that were made, by absolute path."""
        ledger = {"projects": self._users, "found": self.plan.found}
        if self._users and ledger != self._was:
            self._folder.write(_LEDGER, json.dumps(ledger).encode())
        changes = {
            os.path.normpath(os.path.join(self.plan.root, name)): data
            for name, data in self.plan.changes().items()
        }
        for path, data in changes.items():
            if data is None:
                os.remove(path)
            else:
                write_whole(path, data)
        if self._was and not self._users:
            self._folder.remove(_LEDGER)
        self.plan.prune()
        if None in changes.values():
            with suppress(OSError):  # Or an empty folder would make the host look installed.
                os.rmdir(self.host.folder())
        return changes
