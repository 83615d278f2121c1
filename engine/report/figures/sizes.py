"""The power to show a claim at each sample size, on the main bases."""

from matplotlib.figure import Figure

from ...result.hypotheses import HypothesisResult
from ...result.replication import ReplicationResult
from ...spec.plan import Basis
from ..wording.plan_words import BASIS_NAMES
from .canvas import ALERT, INK, NEW, ORIGINAL, canvas, drawn
from .curves import label_power_axes

_ALWAYS: dict[Basis, str] = {"original": "-", "three_quarters": "--", "half": ":"}


@drawn
def power(result: ReplicationResult, hypothesis: HypothesisResult) -> Figure:
    plan = result.plan
    assert plan is not None
    figure, axes = canvas(2.9, top=0.62, right=0.3)
    for basis, curve in hypothesis.power_curves.items():
        stated = basis == plan.stated_basis
        if stated or basis in _ALWAYS:
            axes.plot(
                *zip(*curve, strict=True),
                ls=_ALWAYS.get(basis, "-."),
                color=NEW if stated else ORIGINAL,
                lw=2.2 if stated else 1.4,
                label=BASIS_NAMES[basis],
            )
    figure.legend(loc="upper center", ncols=4, borderaxespad=0, fontsize=8.5, columnspacing=0.8)
    sizes = [n for n, _ in hypothesis.power_curves["original"]]
    axes.axhline(result.target_power, color=INK, lw=0.7)
    if plan.n:
        n = min(plan.n.values())
        axes.axvline(n, color=ALERT, lw=1.2)
        if plan.stated_basis in hypothesis.powers:
            axes.plot([n], [hypothesis.powers[plan.stated_basis]], "o", color=ALERT, clip_on=False)
        above = axes.get_xaxis_transform()
        axes.text(n, 1.03, f"planned: {n:,}", transform=above, ha="center", color=ALERT)
    label_power_axes(axes, result, hypothesis.n, sizes)
    return figure
