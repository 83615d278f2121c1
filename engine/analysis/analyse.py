"""The result of a replication."""

from ..result.registration import RegistrationResult
from ..result.replication import ReplicationResult
from ..version import FORMAT, GENERATOR, VERSION
from .descriptives import describe
from .finished.proportions import counted_pairs
from .hypotheses import tested_in_full
from .planned.plans import plan_study
from .planned.sample_size import LockedSize
from .prepare import Replication


def analyse(replication: Replication, locked: LockedSize | None = None) -> ReplicationResult:
    spec, new, questions = replication.spec, replication.new, replication.questions
    plan = None
    if new is not None:
        hypotheses = [tested_in_full(replication, question, new) for question in questions]
    else:
        plan, hypotheses = plan_study(replication, locked)
    return ReplicationResult(
        format=FORMAT,
        generator=GENERATOR,
        version=VERSION,
        title=spec.title or replication.name,
        authors=spec.authors,
        outcome=spec.outcome,
        alpha=spec.alpha,
        target_power=spec.target_power,
        seed=spec.seed,
        equivalence_margin=spec.equivalence_margin,
        variances=spec.variances,
        design=replication.original.kind.name,
        groups=list(replication.original.names),
        original=describe(replication.original, spec.original.label),
        new=describe(new, spec.new.label) if new and spec.new else None,
        hypotheses=hypotheses,
        counted_pairs=counted_pairs(replication),
        plan=plan,
        registration=RegistrationResult(**dict(spec.registration)),
    )
