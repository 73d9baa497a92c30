"""What lesson 14 says about its results."""

import os

assert v.round(3).tolist() == [0.5, 0.707, 0.5, 0, 0, 0]
assert np.allclose(by_size, [[2, 1, 0], [6, 0, 0]])
assert [similarity(representations["TF-IDF"], pair) for pair in pairs[:3]] == [0, 0, 0]
assert min(np.subtract(curves["LSA"], curves["TF-IDF"])) < 0.01
assert leads["LSA"].high < 0

if os.environ["TEXTCLF_EDITION"] == "practice":  # this run is made without the encoder
    assert "encoder" not in representations
if "encoder" in representations:
    one, two, unrelated, opposites = (similarity(representations["encoder"], p) for p in pairs)
    assert opposites > max(one, two)
    assert min(one, two) > unrelated + 0.3
    early_lead = curves["encoder"][0] - curves["TF-IDF"][0]
    assert early_lead > 0.1
    assert early_lead > 1.5 * leads["encoder"].estimate > 0
    assert 0 in leads["encoder"]
