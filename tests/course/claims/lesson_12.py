"""What lesson 12 says about its results."""

assert round(measured[100].std(), 3) == 0.036
assert round(measured[100].std() / measured[400].std(), 1) == 2
assert round(radius, 3) == 0.136
interval = tc.bootstrap_interval(result.test)
assert np.allclose(
    np.quantile(resampled, [0.025, 0.975]), [interval.low, interval.high], atol=0.015
)
assert interval.high - interval.low > 0.1
assert round(tc.mcnemar(truth, you, colleague).p_value, 2) == 0.45
(close_lead, close_test), (far_lead, far_test) = comparisons.values()
assert 0 in close_lead
assert close_test.p_value > 0.05
assert close_test.only_a + close_test.only_b < 10
assert far_lead.low > 0
assert far_test.p_value < 0.05
assert rows[1][1] == 139
