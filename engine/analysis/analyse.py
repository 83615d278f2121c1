"""The result of a replication."""

from ..result.plans import StudyPlan
from ..result.registration import RegistrationResult
from ..result.replication import ReplicationResult
from ..version import FORMAT, GENERATOR, VERSION
from .descriptives import describe
from .finished.counted_pairs import counted_pairs
from .hypothesis_entry import tested_in_full
from .planned.plan_entry import describe_planned
from .planned.sample_size import RequiredSizes
from .prepare import Replication


def analyse(
    replication: Replication, planned: tuple[StudyPlan, list[RequiredSizes]] | None = None
) -> ReplicationResult:
    """`planned` has the size of a study that is still to be run, and what each claim needs."""
    spec, new, questions = replication.spec, replication.new, replication.questions
    plan = None
    if new is not None:
        hypotheses = [tested_in_full(replication, question, new) for question in questions]
    else:
        assert planned
        plan, needs = planned
        pairs = zip(questions, needs, strict=True)
        hypotheses = [describe_planned(replication, *pair, plan) for pair in pairs]
    return ReplicationResult(
        format=FORMAT,
        generator=GENERATOR,
        version=VERSION,
        title=spec.title or replication.name,
        authors=spec.authors,
        outcome=spec.outcome,
        alpha=spec.alpha,
        uncorrected_alpha=replication.uncorrected_alpha,
        target_power=spec.target_power,
        seed=spec.seed,
        equivalence_margin=spec.equivalence_margin,
        variances=spec.variances,
        sides=spec.sides,
        control_failed=replication.control_failed,
        has_mixed_model=_has_mixed_model(replication),
        has_covariates=bool(
            (new and new.file.model) or (spec.plan.data and spec.plan.data.covariates)
        ),
        design=replication.original.kind.name,
        groups=list(replication.original.names),
        original=describe(replication.original, spec.original.label),
        new=describe(new, spec.new.label) if new and spec.new else None,
        hypotheses=hypotheses,
        counted_pairs=counted_pairs(replication),
        plan=plan,
        registration=RegistrationResult(**dict(spec.registration)),
    )


def _has_mixed_model(replication: Replication) -> bool:
    if new := replication.as_given.new:
        return new.file.mixed is not None
    plan = replication.spec.plan
    return bool(plan.cluster or plan.stimulus or (plan.data and plan.data.sampled))
