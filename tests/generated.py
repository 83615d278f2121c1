"""Seeded specs of every kind, whose effects range from reversed to larger than the original's."""

import numpy as np
from kinds import RAW, spec_of

from support import groups

# Each claim, with means in SDs that satisfy it.
CLAIMS = {
    "a > b": (1, 0),
    "b < a": (1, 0, 0.4),
    "a > (b, c)": (1, 0, 0.2),
    "a > b > c": (1, 0.15, 0),
    "d(a, b) > 0.3": (1, 0),
    "d(a, b) > 0.2 & a > c": (1, 0, 0.2),
    "a - b > 0.2": (1, 0),
    "a + b > c + d": (1, 0.8, 0, 0.1),
    "a - b > c - d": (1.5, 0, 0.3, 0.2),
    "(a + b)/2 > c": (1, 0.7, 0),
    "a = b > c": (1, 1, 0),
    "a = b": (0.1, 0),
    "|a - b| < 0.6": (0.1, 0),
    "a > 0": (0.7,),
    "a > -0.2": (0.5,),
    "a > b > c > d > e > f": (2.5, 2, 1.2, 1, 0.3, 0),
}
WITHIN = {"a > b": (1, 0), "a > b > c": (1, 0.2, 0), "a - b > c - d": (1.5, 0, 0.3, 0.2)}


def _share(rng):
    """Of the original's effect, in the new study."""
    return rng.choice([-0.5, 0, 0, 0.25, 0.5, 1, 1.3]) + rng.normal(0, 0.1)


def _sizes(rng):
    return int(rng.choice([12, 30, 80])), int(rng.choice([20, 60, 200, 2000]))


def _means(rng, folder):
    claim = rng.choice(list(CLAIMS))
    pattern, size = np.array(CLAIMS[claim]), rng.uniform(0.45, 1)

    def study(n, means):
        sds, shares = rng.choice([0.6, 1, 1, 1.8], len(means)), rng.choice([1, 1, 2], len(means))
        cells = zip("abcdef", (n * shares).tolist(), means.round(3), sds.tolist(), strict=False)
        return groups(**{name: (size, f"{mean:.3f}", sd) for name, size, mean, sd in cells})

    before, after = _sizes(rng)
    noise = rng.normal(0, after**-0.5, len(pattern)) + rng.choice([0, 0.4]) * (
        pattern == pattern[0]
    )
    return {
        "original": study(before, pattern * max(size, "d(" in claim)),
        "new": study(after, pattern * size * _share(rng) + noise) | {"units": "same"},
        "h_rf": str(claim),
        "variances": str(rng.choice(["separate", "separate", "pooled"])),
        "equivalence_margin": rng.choice([None, 0.2]),
        "plan": {"smallest_effect": rng.choice([None, None, 0.2])},
    }


def _repeated(rng, folder):
    claim = rng.choice(list(WITHIN))
    pattern = np.array(WITHIN[claim]) * rng.uniform(0.3, 0.8)
    original, new = (
        groups(**{x: (n, f"{mean:.3f}", 1.2) for x, mean in zip("abcd", means, strict=False)})
        | {"within": {"correlation": 0.5}}
        for n, means in zip(_sizes(rng), (pattern, pattern * _share(rng)), strict=True)
    )
    return {"original": original, "new": new, "h_rf": str(claim)}


def _counts(rng, folder):
    def study(n, gap):
        events = round(n * (0.4 + gap)), round(2 * n * 0.4)
        return {
            "groups": {"a": {"n": n, "events": events[0]}, "b": {"n": 2 * n, "events": events[1]}}
        }

    (before, after), gap = _sizes(rng), rng.uniform(0.15, 0.35)
    return {
        "original": study(before + 8, gap),
        "new": study(after, gap * _share(rng)),
        "h_rf": "a > b",
    }


def _correlation(rng, folder):
    r = rng.uniform(0.2, 0.6) * rng.choice([-1, 1])
    original, new = (
        {"correlation": {"r": f"{value:.3f}", "n": n}}
        for n, value in zip(_sizes(rng), (r, r * _share(rng)), strict=True)
    )
    return {"original": original, "new": new, "h_rf": "same order"}


def _estimate(rng, folder):
    is_ratio, b = rng.random() < 0.5, rng.uniform(0.3, 0.9)
    original, new = (
        {
            "estimates": {
                "x": {"value": f"{np.exp(x) if is_ratio else x:.3f}", "se": 1.5 / n**0.5}
            },
            "n": n,
            "scale": "ratio" if is_ratio else "linear",
        }
        for n, x in zip(_sizes(rng), (b, b * _share(rng)), strict=True)
    )
    return {"original": original, "new": new, "h_rf": f"x > {int(is_ratio)}"}


def _published(rng, folder):
    (before, after), d = _sizes(rng), rng.uniform(0.4, 0.9)
    design, each = (("between", 2), ("paired", 1))[rng.integers(2)]
    original, new = (
        {
            "statistic": {
                "test": f"t({each * (n - 1)}) = {x * (n / each) ** 0.5:.2f}",
                "design": design,
            }
        }
        for n, x in ((before, d), (after, d * _share(rng)))
    )
    if design == "between" and rng.random() < 0.5:
        new = groups(a=(after, f"{d * _share(rng):.3f}", 1.4), b=(2 * after, "0.000", 0.8))
        return {"original": original, "new": new, "h_rf": "a > b"}
    return {"original": original, "new": new, "h_rf": "same order"}


def _sites(rng, folder):
    """A study of means, repeated at three or seven sites that differ."""
    spec, count = _means(rng, folder), rng.choice([3, 7])
    rows = [
        f"L{site},{name},{cell['n']},{float(cell['mean']) + rng.normal(0, 0.15):.3f},{cell['sd']}"
        for site in range(count)
        for name, cell in spec["new"]["groups"].items()
    ]
    (folder / "sites.csv").write_text("\n".join(["site,group,n,mean,sd", *rows]))
    table = {"file": str(folder / "sites.csv"), "site": "site"}
    return spec | {"new": {"summaries": table, "units": "same"}}


def _raw_file(rng, folder):
    kind = rng.choice(list(RAW)) + rng.choice(["", "", " at sites"])
    return spec_of(kind, folder, effect=_share(rng), n=int(rng.choice([60, 240])))


MAKERS = (
    _means,
    _repeated,
    _means,
    _counts,
    _correlation,
    _means,
    _estimate,
    _published,
    _raw_file,
    _sites,
)


def generated_spec(seed, folder):
    """Any files that it needs are written to `folder`."""
    return MAKERS[seed % len(MAKERS)](np.random.default_rng(seed), folder)
