"""What lesson 15 says about its results."""

assert sealed.opened
assert metric(on_dev[best]) > metric(on_dev["majority"])
if corpus.source.name == "clinc150":
    assert abs(in_scope - 0.910) < 0.005
    assert oos.recall() < 0.5
    assert round(on_dev[best].prevalence("oos"), 2) == 0.03
    assert round(plain.prevalence("oos"), 2) == 0.18
else:
    assert corpus.source.name == "intents"
