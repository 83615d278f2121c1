import pytest

from replicheck import formatting as fmt


@pytest.mark.parametrize(
    ("p", "alpha", "is_bound", "text"),
    [
        (1, 0.05, False, "1.00"),
        (0.9998, 0.05, False, "> .999"),
        (0.1586, 0.05, False, ".159"),
        (0.0015, 0.05, False, ".002"),
        (0.001, 0.05, False, ".001"),
        (0.00099, 0.05, False, "< .001"),
        (0.0496, 0.05, False, ".0496"),
        (0.04996, 0.05, False, ".04996"),
        (0.0504, 0.05, False, ".0504"),
        (0.05, 0.05, False, ".050"),
        (0.0007, 0.0005, False, ".00070"),
        (0.0000457, 0.05, True, "< .001"),
        (0.0000457, 0.0001, True, "< .000046"),
    ],
)
def test_p_never_hides_its_side_of_alpha(p, alpha, is_bound, text):
    assert fmt.p_value(p, alpha, is_bound) == text


@pytest.mark.parametrize(
    ("power", "text"), [(0.657, ".66"), (0.7996, ".7996"), (0.9999, "> .99"), (0.001, "< .01")]
)
def test_power_never_hides_its_side_of_the_target(power, text):
    assert fmt.chance(power, 2, 0.8) == text


@pytest.mark.parametrize(
    ("value", "scale", "text"),
    [
        (-0.19, 0.84, "−0.19"),
        (-0.001, 1, "0.00"),
        (0.01234, 0.004, "0.0123"),
        (1234567.8, 250000, "1,234,568"),
        (3.6e-10, 1e-9, "3.60e−10"),
    ],
)
def test_decimals_follow_the_spread(value, scale, text):
    assert fmt.number(value, scale) == text
