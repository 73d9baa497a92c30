"""What lesson 00 says about its results."""

import os

assert tc.load("sms").source.edition == os.environ["TEXTCLF_EDITION"]
assert tc.widgets.MatrixEditor(simple=True).matrix.counts[0, 1] == 40
