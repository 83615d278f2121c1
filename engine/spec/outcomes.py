"""Each of a spec's `outcomes` and `controls`, laid over what they share, as a spec of its own."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from ..errors import InputError, KeyPath, Problem, refuse
from .document import Document
from .section import is_given

Tree = dict[str, Any]
Correction = Literal["none", "bonferroni"]

# Mappings that are laid over the shared ones entry by entry. Anything else replaces.
_RULES: Tree = {key: {} for key in ("where", "recode", "scores", "compute", "rename")}
_JOINED: Tree = {"plan": {"data": _RULES}, "new": {"data": _RULES}}
_COVARIATES = ("covariates", "categories")
# The shared rules that give way to a rule of an outcome's own, as the two cannot stand together.
_GIVE_WAY = {
    "outcome": ("conditions", "correlate"),
    "conditions": ("outcome", "within", "correlate"),
    "correlate": ("outcome", "conditions", "event", "group", "rename", "within", *_COVARIATES),
    "covariates": _COVARIATES,
    "predictors": ("group", "rename", "correlate"),
}
# The shared rules that say what the claim is tested on, and so are not a control's.
_OF_THE_CLAIM = ("outcome", "conditions", "correlate", "event", "predictors", *_COVARIATES)


@dataclass(frozen=True)
class Overlay(Document):
    """An outcome or control. Its problems point into the spec as it was typed."""

    whole: Document = field(kw_only=True)
    # Where its parts stand in the whole spec, if not at the same path.
    origins: dict[KeyPath, KeyPath] = field(kw_only=True)
    # The whole study's α, where the tree holds only this outcome's share of it.
    uncorrected_alpha: float | None = field(default=None, kw_only=True)
    # The groups that only the study's other outcomes have, and so a shared file may have too.
    other_groups: tuple[str, ...] = field(default=(), kw_only=True)

    @property
    def name(self) -> str:
        return self.whole.name

    def locate(self, file: str) -> Path:
        return self.whole.locate(file)

    @contextmanager
    def located(self) -> Iterator[None]:
        with self.whole.located():
            try:
                yield
            except InputError as error:
                raise InputError(*map(self._in_whole, error.problems)) from None

    def refuse_ambiguous_folding(self, path: KeyPath) -> None:
        self.whole.refuse_ambiguous_folding(self.origin(path))

    def origin(self, path: KeyPath) -> KeyPath:
        for end in range(len(path), 0, -1):
            if path[:end] in self.origins:
                return self.origins[path[:end]] + path[end:]
        return path

    def setting(self, path: tuple[str, ...], value: str | Tree | None) -> Overlay:
        """With a value that follows from the whole study, or none, in place of the typed one."""
        tree = _copied(self.tree)
        _mapping_at(tree, path[:-1])[path[-1]] = value
        return replace(self, tree=tree)

    def with_share_of(self, alpha: float, hypotheses: int) -> Overlay:
        """Bonferroni's correction."""
        return replace(self.setting(("alpha",), repr(alpha / hypotheses)), uncorrected_alpha=alpha)

    def _in_whole(self, problem: Problem) -> Problem:
        answers = tuple(replace(one, path=self.origin(one.path)) for one in problem.answers)
        return replace(problem, path=self.origin(problem.path), answers=answers)


def outcome_of(whole: Document, name: str | None) -> Overlay:
    """None stands for the only outcome of a spec that has no `outcomes`."""
    tree = _copied(whole.tree)
    outcomes = tree.pop("outcomes", None)
    tree.pop("controls", None)
    overlay = Overlay(tree, whole=whole, origins={})
    if name is None:
        return overlay
    at: KeyPath = ("outcomes", name)
    own = {"outcome": in_words(name)} | _given(outcomes[name])
    overlay.origins.update({(key,): (*at, key) for key in ("original", "h_rf") if key not in tree})
    _lay_study(overlay, own, at, alone=len(outcomes) == 1)
    for key, value in own.items():
        path = ("plan", key) if key == "smallest_effect" else (key,)
        _lay(overlay, path, value, (*at, key))
    return overlay


def control_of(whole: Document, name: str) -> Overlay:
    """Its `outcome`, `claim` and `expect`, with `plan.data` and `new` as an outcome has them."""
    shared, at = _copied(whole.tree), ("controls", name)
    tree = {"plan": {"data": _mapping_at(shared, ("plan", "data"))}, "new": shared.get("new")}
    keys = ("outcome", "claim", "expect")
    overlay = Overlay(tree, whole=whole, origins={(key,): (*at, key) for key in keys})
    for rules in _shared_rules(tree).values():
        for key in _OF_THE_CLAIM:
            rules.pop(key, None)
    own = {"outcome": in_words(name)} | _given(whole.tree["controls"][name])
    _lay_study(overlay, own, at, alone=False)
    tree.update(own)
    # A problem with a rule that the file inherits is found under `new`.
    rules = _shared_rules(tree)
    for key in _given(rules.get("plan")).keys() - rules.get("new", {}).keys():
        overlay.origins["new", "data", key] = overlay.origin(("plan", "data", key))
    return overlay


def in_words(name: str) -> str:
    """A name of the spec, such as felt_grateful, as a label."""
    return name.replace("_", " ")


def _lay_study(overlay: Overlay, own: Tree, at: KeyPath, alone: bool) -> None:
    """Lay `data` and `new`, and take them out of `own`."""
    tree, rules, new = overlay.tree, own.pop("data", None), own.pop("new", None)
    shared = _given(tree.get("new"))
    if new is not None:
        label = {"label": shared["label"]} if "label" in shared else {}
        tree["new"] = label | new if isinstance(new, dict) else new
        overlay.origins[("new",)] = (*at, "new")
    elif shared and "data" not in shared and not alone:
        hint = "Only a data file can be shared. Add 'new:' here, with these results."
        raise refuse(f"'{at[-1]}' has no results in the new study", hint, *at)
    if new is None and not any("outcome" in given for given in _shared_rules(tree).values()):
        # It is this one that lacks its column.
        overlay.origins["new", "data", "outcome"] = (*at, "data", "outcome")
    if not isinstance(rules, dict):
        if rules is not None:
            _lay(overlay, ("plan", "data"), rules, (*at, "data"))
        return
    for section, shared_rules in _shared_rules(tree).items():
        if section == "new" and new is not None:
            continue
        for key in (key for own_key in rules for key in _GIVE_WAY.get(own_key, ())):
            shared_rules.pop(key, None)
        # A rule of the file takes the place of the plan's, so it too gets the outcome's own.
        for key in rules.keys() & shared_rules.keys() if section == "new" else ():
            _lay(overlay, ("new", "data", key), rules[key], (*at, "data", key))
    for key, value in rules.items():
        _lay(overlay, ("plan", "data", key), value, (*at, "data", key))
    if new is None:
        overlay.origins.setdefault(("new", "data", "outcome"), (*at, "data", "outcome"))


def _lay(overlay: Overlay, path: tuple[str, ...], value: Any, origin: KeyPath) -> None:
    parent, joined = _mapping_at(overlay.tree, path[:-1]), _JOINED
    for key in path[:-1]:
        joined = joined.get(key, {})
    if path[-1] in joined and isinstance(value, dict) and isinstance(parent.get(path[-1]), dict):
        for key, item in value.items():
            _lay(overlay, (*path, key), item, (*origin, key))
    else:
        parent[path[-1]] = _copied(value)
        overlay.origins[path] = origin


def _shared_rules(tree: Tree) -> dict[str, Tree]:
    rules = {section: _given(tree.get(section)).get("data") for section in ("plan", "new")}
    return {section: own for section, own in rules.items() if isinstance(own, dict)}


def _mapping_at(tree: Tree, path: tuple[str, ...]) -> Tree:
    """Made if it is absent. What is no mapping stays, for the schema to refuse."""
    for key in path:
        if not is_given(key, tree.get(key)):
            tree[key] = {}
        tree = tree[key] if isinstance(tree[key], dict) else {}
    return tree


def _given(section: object) -> Tree:
    if not isinstance(section, Mapping):
        return {}
    return {key: value for key, value in section.items() if is_given(key, value)}


def _copied(value: Any) -> Any:
    """A DataFrame in the tree is shared, and not copied."""
    if isinstance(value, dict):
        return {key: _copied(item) for key, item in value.items()}
    return value
