"""Sites from the spec to the report. Expected values are metafor's, by rma(test = "adhoc")."""

import numpy as np
import pandas as pd
import pytest
import yaml
from kinds import RAW, spec_of
from labs import LABS, ORIGINAL, TWO, run, summaries, text_of, verified

import replicheck
from replicheck.verify.recompute import recompute
from replicheck.verify.record import Record
from support import SHARED_DATA, groups, needs_shared_data, reference

# The estimate, its interval, t, τ, I² and the prediction interval.
G_AB = (0.446076, 0.099991, 0.79216, 3.153879, 0.301839, 69.60823, -0.369561, 1.261713)
G_BC = (0.471076, 0.186394, 0.755758, 4.049011, 0.209372, 51.77481, -0.115023, 1.057174)
RAW_AB = (0.476387, 0.122609, 0.830166, 3.294936, 0.307895, 68.67453, -0.355934, 1.308709)
DZ = (0.486408, 0.055933, 0.916883, 2.764845, 0.41806, 89.02595, -0.623433, 1.596249)
LOG_ODDS = (0.765005, -0.251591, 1.7816, 1.934405, 0.626322, 60.01062, -1.139097, 2.669107)
FISHER_Z = (0.208848, 0.040493, 0.377203, 3.188866, 0.104989, 50.0181, -0.109241, 0.526937)
G = [0.470617, -0.089883, 1.04335, 0.368629, 0.790869, 0.314461, 0.678764]
V = [0.05016, 0.017442, 0.097035, 0.030418, 0.063474, 0.023158, 0.111618]
COUNTS = {"groups": {"a": {"n": 50, "events": 32}, "b": {"n": 50, "events": 18}}}


def close(expected):
    return pytest.approx(expected, rel=2e-5, abs=2e-5)


def pooled(result, index=0, analysed=float):
    """What heads the report, and how the sites differ."""
    entry = result.to_dict()["hypotheses"][0]
    effect = [e for e in entry["grounds"]["effects"] if e["constraints"]][index]
    sites = entry["heterogeneity"][index]
    spread = sites["tau"], sites["i2_percent"], *sites["prediction_interval"]
    return (*map(analysed, effect["new"].values()), effect["test"]["statistic"], *spread)


def answers():
    """At one site everyone in a has the event."""
    a = zip([12, 30, 10, 25, 8, 40], [20, 60, 10, 40, 25, 70], strict=True)
    b = zip([8, 28, 4, 12, 9, 20], [20, 55, 12, 42, 24, 66], strict=True)
    rows = [
        (f"L{site}", name, int(person < events))
        for name, cells in (("a", a), ("b", b))
        for site, (events, n) in enumerate(cells)
        for person in range(n)
    ]
    table = pd.DataFrame(rows, columns=["lab", "group", "yes"])
    keys = {"outcome": "yes", "event": 1, "group": "group", "site": "lab", "participant": "none"}
    return {"data": {"file": table, **keys}}


def effects(y=G, v=V, **keys):
    table = pd.DataFrame({"lab": list(LABS)[: len(y)], "y": y, "v": v})
    columns = {"site": "lab", "estimate": "y", "variance": "v", "kind": "d"}
    return {"effects": {"file": table, **columns, **keys}}


def test_every_answer_rests_on_the_pooled_effect():
    result = run(summaries())
    assert pooled(result) == close(G_AB)
    entry = result.to_dict()["hypotheses"][0]
    assert entry["conclusion"] == "replicated"
    assert text_of(result).count("Hedges' g") == 2
    assert entry["companions"][0]["replication_d_ci95"] == close(G_AB[1:3])
    text = text_of(result)
    assert "t(6) = 3.15" in text and "τ = 0.30" in text and "[−0.37, 1.26]" in text
    assert "6 of the 7 sites showed the effect" in text and "Welch" not in text
    assert verified(result)


def test_the_check_takes_the_pooled_effect_on_its_own_df():
    result = run(summaries(), "d(a, b) > 0.55")
    entry = result.to_dict()["hypotheses"][0]
    se = G_AB[0] / G_AB[3]
    assert entry["f_bar"] == pytest.approx(((0.55 - G_AB[0]) / se) ** 2, rel=1e-4)
    assert verified(result)


def test_one_large_site_does_not_contradict_the_others():
    cells = [("Online", 3000, 4.85), *((f"L{i}", 60, 5.5 + i / 50) for i in range(8))]
    rows = [(s, g, n, m, 1) for s, n, mean in cells for g, m in (("a", mean), ("b", 5))]
    table = pd.DataFrame(rows, columns=["lab", "group", "n", "mean", "sd"])
    random, fixed = (
        run({"summaries": {"file": table, "site": "lab", "across_sites": how}})
        for how in (None, "fixed")
    )
    assert random.to_dict()["hypotheses"][0]["conclusion"] == "replicated"
    assert "Not replicated at these sites" in text_of(fixed)


def test_fewer_than_five_sites_are_fixed_unless_the_spec_says_otherwise():
    fixed = run(summaries(sites=4))
    assert "at these sites:" in text_of(fixed) or "at these sites," in text_of(fixed)
    assert "hold at these sites" in text_of(fixed) and "prediction interval for" not in text_of(
        fixed
    )
    random = run(summaries(sites=4, across_sites="random"))
    assert random.to_dict()["hypotheses"][0]["grounds"]["effects"][0]["test"]["df"] == 3
    assert verified(fixed) and verified(random)


def test_each_of_several_comparisons_is_pooled_on_its_own():
    result = run(summaries("abc"), "a > b > c", ORIGINAL)
    assert pooled(result, 0) == close(G_AB) and pooled(result, 1) == close(G_BC)
    assert verified(result)


def test_comparisons_that_follow_from_each_other_are_reconciled():
    result = run(summaries("abc"), "a > b & b > c & d(a, c) > 0.3", ORIGINAL)
    ab, bc, ac = (c["new"]["estimate"] for c in result.to_dict()["hypotheses"][0]["constraints"])
    assert pooled(result)[:3] == pytest.approx(G_AB[:3], abs=0.05)
    assert ac == pytest.approx((ab + bc) / 1.08, abs=0.02)  # a and c have an SD of 1.08
    assert verified(result)


def test_a_claim_in_raw_units_pools_raw_differences():
    result = run(summaries(), "a - b > 0.1")
    assert pooled(result) == close(RAW_AB) and verified(result)


def test_a_level_pools_the_means():
    result = run(summaries("a"), "a > 5", groups(a=(50, 5.6, 1)))
    assert pooled(result)[:3] == close((5.498012, 5.09228, 5.903743)) and verified(result)


def test_repeated_measures_pool_dz():
    rng, rows = np.random.default_rng(1), []
    for site, (_, _, (n, mean, sd), *_) in LABS.items():
        noise, before = rng.normal(size=n), rng.normal(size=n)
        after = before + mean - 5 + sd * (noise - noise.mean()) / noise.std(ddof=1)
        rows.append(pd.DataFrame({"lab": site, "x": after, "y": before}))
    data = {"file": pd.concat(rows), "conditions": {"a": "x", "b": "y"}, "site": "lab"}
    original = TWO | {"within": {"correlation": 0.5}}
    result = run({"data": data | {"participant": "none"}}, original=original)
    assert pooled(result) == close(DZ) and verified(result)


def test_counts_pool_log_odds_ratios_and_are_described_as_counted():
    result = run(answers(), original=COUNTS)
    assert pooled(result, analysed=np.log) == close(LOG_ODDS)
    assert "the proportion is higher for “a” than for “b.”" in text_of(result)
    assert "56% (125 of 225)" in text_of(result) and "OR = 2.15" in text_of(result)
    assert verified(result)


def test_descriptives_are_the_samples_own():
    rng = np.random.default_rng(2)
    table = pd.DataFrame({"lab": rng.integers(6, size=400), "group": rng.choice(["a", "b"], 400)})
    table["y"] = table.lab + rng.normal(size=400)
    result = run({"data": {"file": table, "outcome": "y", "group": "group", "site": "lab"}})
    for name, own in table.groupby("group").y:
        described = result.to_dict()["new"]["groups"][name]
        assert [described[key] for key in ("n", "mean", "sd")] == close(
            [len(own), own.mean(), own.std()]
        )


def test_a_site_with_too_few_people_is_left_out_and_counted(command, tmp_path):
    table = answers()["data"]["file"]
    few = [("Solo", "a", 1)] * 4 + [("Thin", "a", 1)] * 3 + [("Thin", "b", 0)]
    pd.concat([table, pd.DataFrame(few, columns=table.columns)]).to_csv("d.csv", index=False)
    new = {"data": answers()["data"] | {"file": "d.csv"}}
    spec = {"original": COUNTS, "new": new, "h_rf": "a > b"}
    (tmp_path / "s.yaml").write_text(yaml.safe_dump(spec))
    assert command("run", "s.yaml").status == 0
    result = replicheck.run("s.yaml")
    assert pooled(result, analysed=np.log) == close(LOG_ODDS)
    assert list(result.to_dict()["new"]["sites_left_out"]) == ["Solo", "Thin"]
    assert "8 were at two sites that could not be analyzed, leaving 444" in text_of(result)


def test_moderators_get_a_meta_regression_and_change_nothing_else():
    result = run(summaries(moderator=["place", "year"]))
    assert pooled(result) == close(G_AB)
    place, year = result.to_dict()["hypotheses"][0]["heterogeneity"][0]["moderators"]
    assert (place["f_statistic"], place["p_value"]) == close((6.606894, 0.050012))
    levels = [(x["estimate"], x["ci95"][0], x["sites"]) for x in place["levels"].values()]
    assert levels == [close((0.717339, 0.301397, 4)), close((0.17926, -0.162156, 3))]
    slope = year["slope"]
    assert (slope["estimate"], slope["se"], slope["p"]) == close((0.021296, 0.063184, 0.749768))
    assert "Does the effect depend on “place”?" in text_of(result)


def test_a_table_of_effects_gives_what_its_sites_give():
    result = run(effects())
    assert pooled(result) == pytest.approx(G_AB, rel=2e-4)  # the table has six decimals
    assert "participants" not in text_of(result).partition("For your paper")[2][:400]
    assert verified(result)
    turned = run(effects([-g for g in G], higher="b"))
    assert pooled(turned) == close(pooled(result))


@pytest.mark.parametrize(
    ("original", "h_rf", "kind"),
    [
        (ORIGINAL, "a > c", "d"),
        (TWO | {"within": {"correlation": 0.5}}, "a > b", "d"),
        ({"statistic": "t(40) = 2.9"}, "r > 0", "fisher_z"),
        ({"statistic": {"test": "t(40) = 2.9", "design": "between"}}, "a > b", "d"),
        ({"statistic": {"test": "t(40) = 2.9", "design": "paired"}}, "a > b", "d"),
        (TWO, "a > b", "fisher_z"),
        (COUNTS, "a > b", "log_ratio"),
        ({"statistic": {"test": "OR = 2.1, 95% CI [1.3, 3.4]", "n": 200}}, "OR > 1", "log_ratio"),
        ({"estimates": {"b": {"value": 0.6, "se": 0.2}}, "n": 90}, "b > 0.1", "estimate"),
    ],
)
def test_a_table_of_effects_meets_each_kind_of_original(original, h_rf, kind):
    result = run(effects(kind=kind), h_rf, original)
    analysed = {"fisher_z": np.arctanh, "log_ratio": np.log}.get(kind, float)
    assert pooled(result, analysed=analysed) == pytest.approx(G_AB, rel=2e-4)
    assert "Graz" in text_of(result) and verified(result)
    assert "Hedges" not in text_of(result)


def test_a_table_of_correlations_needs_only_their_sizes():
    table = effects([0.1, 0.35, 0.22, -0.05, 0.4, 0.18], [80, 45, 200, 60, 90, 120])
    table["effects"] |= {"kind": "r", "variance": None, "n": "v"}
    result = run(table, "r > 0", {"correlation": {"r": 0.3, "n": 90}})
    assert pooled(result, analysed=np.arctanh) == close(FISHER_Z)
    assert "595 participants at six sites" in text_of(result)


def test_one_large_site_does_not_decide_for_all():
    # rma() gives τ² = 0.0016 and p = .004. These are its values with tau2 = 0.1392651^2, at which
    # uniroot() finds the weights to amount to 3.5 equal sites.
    result = run(effects([0.3, 0.2, -0.1, 0.5, 0.1, 0.0], [0.002, *[0.08] * 5]))
    expected = 0.217062, -0.043881, 0.478005, 2.138306, 0.04002, 3.6023, -0.225939, 0.660063
    assert pooled(result) == pytest.approx(expected, rel=5e-3, abs=1e-5)
    assert not result.to_dict()["hypotheses"][0]["conclusion"].startswith("replicated")
    assert "allow for τ = 0.14" in text_of(result) and verified(result)


def test_an_originals_site_keeps_a_group_of_one_as_in_older_locks():
    table = pd.DataFrame(
        {"lab": [*"xxxxxyyyy"], "g": [*"aaabbabbb"], "y": [5, 4, 7, 1, 2, 6, 0, 3, 1]}
    )
    keys = {"file": table, "outcome": "y", "group": "g", "site": "lab", "participant": "none"}
    stored = run({"data": keys}, original={"data": keys}).to_dict()
    assert not stored["original"]["sites_left_out"]
    assert list(stored["new"]["sites_left_out"]) == ["y"]


@pytest.mark.parametrize(
    ("new", "original", "message"),
    [
        (summaries(moderator="n"), TWO, "has several values at the site Aarhus"),
        (summaries(sites=1, across_sites="random"), TWO, "need two or more"),
        (summaries(sites=1, site=None, moderator="year"), TWO, "'moderator' needs sites"),
        (TWO, effects(), "only the new study"),
        (effects(), groups(b=(50, 5, 1), a=(50, 5.6, 1)), "either group is higher"),
        (effects([-g for g in G]), TWO, "either group is higher"),
        (effects(), COUNTS, "cannot be put on the scale"),
        (effects(variance=None), TWO, "'variance' is missing"),
        (effects([-0.2, -0.1], V[:2], kind="ratio"), COUNTS, "log_ratio"),
        (effects([0.2, 0.3], [0.1, 1e-20]), TWO, "too far apart"),
    ],
)
def test_what_cannot_be_pooled_is_refused(new, original, message):
    with pytest.raises(replicheck.InputError, match=message):
        run(new, original=original)


def test_verify_finds_an_altered_pooled_effect():
    stored = run(summaries()).to_dict()
    stored["hypotheses"][0]["heterogeneity"][0]["tau2"] /= 2
    chapters = recompute(Record.model_validate(stored), 2**11)
    assert any("τ²" in x.quantity for chapter in chapters for x in chapter.disagreements)


@needs_shared_data
@pytest.mark.parametrize("case", reference("sites")["cases"], ids=lambda case: case["id"])
def test_many_labs(case, tmp_path):
    (tmp_path / "s.yaml").write_text(case["spec"].replace("file: ", f"file: {SHARED_DATA}/"))
    result = replicheck.run(tmp_path / "s.yaml")
    (entry,) = result.to_dict()["hypotheses"]
    *values, i2, low, high = pooled(result)
    shown = {"ml2_tversky": np.exp, "ml2_graham": np.tanh}.get(case["id"], float)
    expected = [case[key] for key in ("estimate", "low", "high", "t", "tau")] + case["prediction"]
    assert [*values, shown(low), shown(high)] == pytest.approx(expected, abs=5e-4, rel=5e-5)
    assert i2 / 100 == pytest.approx(case["i2"] / 100, abs=5e-4)
    assert entry["conclusion"] == case["conclusion"]
    assert len(entry["heterogeneity"][0]["sites"]) == case["sites"]


@pytest.mark.parametrize("kind", RAW)
def test_each_analysis_of_a_raw_file_takes_random_sites(kind, tmp_path):
    spec = spec_of(f"{kind} at sites", tmp_path, effect=0.5, n=360)
    table = pd.read_csv(tmp_path / "new.csv")
    table.assign(lab=table.index // 60).to_csv(tmp_path / "new.csv", index=False)
    result = replicheck.run(spec)
    for effect in result.to_dict()["hypotheses"][0]["grounds"]["effects"]:
        assert effect["test"]["df"] == 5
    assert "prediction interval" in text_of(result) and verified(result)


def test_covariates_at_sites_with_unequal_groups_are_verified():
    y, x = np.random.default_rng(1).normal(size=(2, 150))
    arm = np.tile([*"aabbb"], 30)
    table = pd.DataFrame({"lab": np.arange(150) // 25, "g": arm, "y": y + x, "x": x})
    keys = {"outcome": "y", "group": "g", "site": "lab", "participant": "none"}
    assert verified(run({"data": {"file": table, "covariates": ["x"], **keys}}))
