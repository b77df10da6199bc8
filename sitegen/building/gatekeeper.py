"""All that a build knows to be withheld, against which each master is checked."""

from collections import defaultdict
from dataclasses import replace

from sitegen.building.drafting import Drafted
from sitegen.building.footage import FootageLibrary
from sitegen.building.gate import exposed, letting_through
from sitegen.building.wording import describe_exposure
from sitegen.store.records import Master, Secret


class Gatekeeper:
    def __init__(self, library: FootageLibrary) -> None:
        self._library = library
        self._secrets: defaultdict[str, dict[Secret, Master]] = defaultdict(dict)
        """By content, each with the master that it was withheld from."""
        self._unknown_secrets: dict[str, Master] = {}
        """By content, the adopted masters that may hide pictures which no row accounts for."""

    @property
    def has_secrets(self) -> bool:
        return bool(self._secrets)

    def note(self, master: Master, has_unknown_secrets: bool = False) -> None:
        for secret in master.secrets:
            self._secrets[secret.content].setdefault(secret, master)
        if has_unknown_secrets:
            self._unknown_secrets[master.content] = master

    def check(self, drafted: Drafted, is_new: bool) -> tuple[Drafted, list[str]]:
        """The master as it would be if its doubts were accepted, and those doubts."""
        master, library = drafted.master, self._library
        library.guard(self._secrets)
        if master.published:
            library.compare(master.content)
        shown = {i.id: exposed(master, i, self._secrets, library.footage) for i in master.published}
        doubts = [
            describe_exposure(secret, master, self._secrets[secret.content][secret])
            for secrets in shown.values()
            for secret in secrets
        ]
        if is_new and master.published and (original := self._unknown_secrets.get(master.content)):
            doubts.append(f"it is a copy of {original.name!r}, which is in doubt.")
        return replace(drafted, master=letting_through(master, shown)), [*drafted.doubts, *doubts]
