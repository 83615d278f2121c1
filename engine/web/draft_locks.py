"""Locking and amending in the page. The lock goes back to the tab, which keeps and saves it."""

from ..analysis.whole_study.prepare_whole import prepare_whole
from ..registration.locked_plan import lock_path
from ..registration.locking import lock_plan
from ..result.lock_status import LOCK_STATUS_NAMES
from ..result.whole import WholeResult
from ..spec.document import Document
from ..stored import Json

_NO_RULES = (
    " This plan has no rules for the data yet. Exclusions, recodings and scale scores that you add "
    "later will be deviations, so first register them under “The plan”."
)
_AFTER_DATA = (
    "The new data are in. If you {} now, every report will say that the analysis is "
    f"“{LOCK_STATUS_NAMES['locked_after_data']}”."
)
_INSTEAD = " If you leave the lock, the report lists the changes beside the registered analysis."


def lock_draft(document: Document, amend: bool) -> Json:
    assert document.path
    locking = lock_plan(prepare_whole(document), document.path, amend)
    done = "The lock is amended." if amend else "The plan is locked."
    if not locking.written:
        done = "The lock already holds this plan."
    return {
        "lock": lock_path(document.path).read_text(encoding="utf-8"),
        "words": " ".join([done, *locking.advice]),
    }


def lock_status(result: WholeResult) -> Json:
    """How the study stands to its lock, and whether locking would change anything."""
    lock = result.registration.lock
    if lock is None:
        words = "Not locked. A lock records the plan, so that a later report can be held to it."
        if not result.registration.data_rules and result.is_plan:
            words += _NO_RULES
        warning = _AFTER_DATA.format("lock the plan") if not result.is_plan else ""
        return {"words": words, "departures": [], "lockable": True, "warning": warning}
    words = lock.in_words
    if result.is_plan and not lock.deviations:
        words = (
            f"Locked, with the fingerprint {lock.fingerprint}. {lock.qualifications.text}".strip()
        )
    lacks_size = result.is_plan and lock.planned_n is None
    return {
        "words": words,
        "departures": [f"{d.what}: locked {d.registered}; now {d.now}" for d in lock.deviations],
        "lockable": bool(lock.deviations) or lacks_size,
        "warning": _AFTER_DATA.format("amend the lock") + _INSTEAD if not result.is_plan else "",
    }
