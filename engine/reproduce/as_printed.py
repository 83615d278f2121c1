"""What the sources print. Nothing here is computed."""

from .comparison import Quoted

# Zondervan-Zwijnenburg, van de Schoot and Hoijtink: Testing ANOVA replications by means of the
# prior predictive p-value.
_FIRST = "Zondervan-Zwijnenburg et al."

# Table 2. Every variance is 1.
ORIGINAL_MEANS = {0.10: (-0.12, 0.0, 0.12), 0.25: (-0.31, 0.0, 0.31), 0.40: (-0.49, 0.0, 0.49)}
NEW_SIZES = (20, 50, 100)
H_RF = {1: "m1 < (m2, m3)", 2: "m1 < m2 < m3"}
H_A_AS_PRINTED = {1: (0.0, 0.0, 0.0), 2: (0.0, -0.24, 0.0)}

# Table 3, by the original's f and group size. Each block of (H_RF, H_a) has a column per new size.
TABLE_3_SOURCE = f"{_FIRST}, Table 3"
TABLE_3_DRAWS = 10_000
TABLE_3_BLOCKS = ((1, 1), (2, 1), (1, 2), (2, 2))
TABLE_3 = {
    (0.10, 20): ((0.03, 0.01, 0.00), (0.02, 0.00, 0.00), (0.11, 0.08, 0.05), (0.08, 0.04, 0.02)),
    (0.10, 50): ((0.08, 0.06, 0.03), (0.06, 0.04, 0.02), (0.21, 0.31, 0.36), (0.19, 0.22, 0.28)),
    (0.10, 100): ((0.11, 0.12, 0.10), (0.09, 0.10, 0.08), (0.26, 0.45, 0.62), (0.25, 0.39, 0.52)),
    (0.25, 20): ((0.13, 0.10, 0.06), (0.09, 0.05, 0.01), (0.33, 0.40, 0.45), (0.25, 0.26, 0.23)),
    (0.25, 50): ((0.25, 0.32, 0.37), (0.20, 0.26, 0.26), (0.48, 0.73, 0.88), (0.43, 0.62, 0.81)),
    (0.25, 100): ((0.30, 0.46, 0.57), (0.29, 0.44, 0.55), (0.54, 0.83, 0.96), (0.53, 0.79, 0.94)),
    (0.40, 20): ((0.32, 0.41, 0.41), (0.27, 0.26, 0.21), (0.59, 0.78, 0.89), (0.49, 0.64, 0.75)),
    (0.40, 50): ((0.49, 0.66, 0.67), (0.45, 0.68, 0.83), (0.74, 0.93, 0.98), (0.69, 0.93, 0.99)),
    (0.40, 100): ((0.55, 0.66, 0.67), (0.57, 0.83, 0.83), (0.77, 0.93, 0.97), (0.77, 0.98, 0.99)),
}

_STUDY = f"{_FIRST}, Simulation Study"
CEILINGS = {1: Quoted(0.67, 2, _STUDY), 2: Quoted(0.83, 2, _STUDY)}
# Power against equal means, in every cell with a small or medium original effect.
MEDIUM_F = 0.25
POWER_ON_THE_EDGE = Quoted(0.60, 2, _STUDY, relation="<")

UNIFORMITY_MEANS = (1.0, 2.0, 3.0)
UNIFORMITY_VARIANCE_AS_PRINTED = 5.0
UNIFORMITY_N = 50
UNIFORMITY_STUDIES = 100_000
UNIFORMITY_ALPHA0 = Quoted(0.47, 2, f"{_FIRST}, Uniformity", UNIFORMITY_STUDIES)
UNIFORMITY_AT_ZERO = Quoted(0.53, 2, f"{_FIRST}, Uniformity", UNIFORMITY_STUDIES)

# The examples do not say how many data sets they drew, so Table 3's number stands in.
EXAMPLE_DRAWS = TABLE_3_DRAWS
_EXAMPLES = f"{_FIRST}, Examples"
_VIGNETTE = "Vignette of the R package ANOVAreplication"
# By packaged spec, hypothesis and quantity.
EXAMPLES = {
    "fischer": {
        "main": {
            "p_value": Quoted(0.003, 3, _EXAMPLES, EXAMPLE_DRAWS),
            "power": Quoted(0.66, 2, _EXAMPLES, EXAMPLE_DRAWS),
            "at_zero": Quoted(0.90, 2, f"{_FIRST}, Figure 4", relation=">"),
        },
    },
    "janiszewski": {
        "main effects": {"p_value": Quoted(1.0, 2, _EXAMPLES)},
        "interaction": {
            "p_value": Quoted(0.014, 3, _EXAMPLES, EXAMPLE_DRAWS),
            "power": Quoted(0.87, 2, _EXAMPLES, EXAMPLE_DRAWS),
        },
    },
    "monin": {
        "main": {
            "p_value": Quoted(0.154, 3, _VIGNETTE, EXAMPLE_DRAWS),
            "power": Quoted(0.77, 2, _VIGNETTE, EXAMPLE_DRAWS),
        },
    },
}
MONIN_N = 28
MONIN_POWER_AT_N = Quoted(0.825, 3, _VIGNETTE, margin=0.025)

# Trafimow, MacDonald, Rice and Clason (2010): How often is p_rep close to the true replication
# probability?
_SECOND = "Trafimow et al. (2010)"
P_REP_DRAWS = 1_000_000
FIGURE_1_N = 30
FIGURE_SIZES = (10, 30, 50)
SIMULATED_SIZES = (10, 30, 50, 100, 200, 400)
LARGEST_DELTA = 2.0

# By δ and n, the share of p_rep values within .025 of the truth.
CLOSE = {
    delta: {
        n: Quoted(share, 4, f"{_SECOND}, text to Figure 3", P_REP_DRAWS)
        for n, share in zip(FIGURE_SIZES, shares, strict=True)
    }
    for delta, shares in {
        0.0: (0.0707, 0.0705, 0.0703),
        0.2: (0.0766, 0.0907, 0.1066),
        0.5: (0.1184, 0.3450, 0.4459),
        0.8: (0.2698, 0.6368, 0.8905),
    }.items()
}

_FIGURE_4 = f"{_SECOND}, text to Figure 4"
WORKED_DELTA, WORKED_N = 0.6, 10
WORKED = {
    "true_p_pos": Quoted(0.9101, 4, _FIGURE_4),
    "mean_p_pos": Quoted(0.7808, 4, _FIGURE_4, P_REP_DRAWS),
    "median_p_pos": Quoted(0.8282, 4, _FIGURE_4, P_REP_DRAWS),
}
WORKED_MEDIAN_MINUS_MEAN = Quoted(0.0474, 4, _FIGURE_4, P_REP_DRAWS)
P_POS_WITHOUT_EFFECT = Quoted(0.5, 2, _FIGURE_4, margin=0.01)
