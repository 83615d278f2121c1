"""The result of a replication. docs/results.md describes its fields."""

from ..spec.model import Registration
from ..stored import Json
from ..version import FORMAT, GENERATOR, VERSION
from .assess import assess_finished, assess_planned
from .descriptives import describe
from .plans import Search, common_n
from .prepare import Replication


def analyse(replication: Replication) -> Json:
    spec, new, questions = replication.spec, replication.new, replication.questions
    plan = None
    if new is not None:
        hypotheses = [assess_finished(replication, question, new) for question in questions]
    else:
        searches = [Search.of(replication, question) for question in questions]
        planned = common_n(replication, searches)
        hypotheses = [
            assess_planned(replication, question, search, planned)
            for question, search in zip(questions, searches, strict=True)
        ]
        plan = {
            "n": planned and replication.per_group(planned),
            "chosen": replication.chosen_n is not None,
        }
    return {
        "format": FORMAT,
        "generator": GENERATOR,
        "version": VERSION,
        "title": spec.title or replication.name,
        "authors": spec.authors,
        "outcome": spec.outcome,
        "alpha": spec.alpha,
        "target_power": spec.target_power,
        "seed": spec.seed,
        "equivalence_margin": spec.equivalence_margin,
        "design": replication.original.kind,
        "groups": replication.original.names,
        "original": describe(replication.original, spec.original.label),
        "new": describe(new, spec.new.label) if new and spec.new else None,
        "hypotheses": hypotheses,
        "plan": plan,
        "registration": {key: getattr(spec.registration, key) for key in Registration.model_fields},
    }
