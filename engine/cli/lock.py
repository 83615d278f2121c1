"""`replicate lock`."""

from pathlib import Path

from ..analysis.whole_study.prepare_whole import prepare_whole
from ..registration.locked_plan import lock_path
from ..registration.locking import lock_plan
from ..spec.document import Document
from ..stored import file_error
from .console import say


def lock_spec(spec: Path, amend: bool) -> None:
    study, path = prepare_whole(Document.read(spec)), lock_path(spec)
    locking = lock_plan(study, spec, amend)
    if locking.changes and not locking.written:
        listed = "".join(
            f"  {c.what}: locked {c.registered}; now {c.now}\n" for c in locking.changes
        )
        hint = f"{listed}Undo the changes, or use --amend, which keeps the earlier plan on record."
        raise file_error(path, "this lock holds a different plan, so it is kept", hint)
    say(f"Wrote {path}" if locking.written else f"{path} already holds this plan.")
    say(f"Fingerprint: {locking.fingerprint}")
    for sentence in locking.advice:
        say(sentence)
