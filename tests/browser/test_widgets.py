"""Every widget in one notebook. Each test works its own copy, so they can run in any order."""

from statistics import fmean
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

import textclf_teach as tc
from textclf_teach import examples
from textclf_teach.leaks import LEAKS

ODD = ["$$", "<b>x</b>", "体育", "=1+1", "a $x$ b", r"\(y\)", "kitchen_and_dining", "h"]
SETUP = f"""
import numpy as np
import textclf_teach as tc
from IPython.display import HTML
from textclf_teach import examples
from textclf_teach import plots
from textclf_teach import widgets
sms = tc.load("sms", edition="practice")
result = tc.train_and_evaluate(sms, tc.TfIdf(), tc.NaiveBayes)
test = result.parts["test"]
scores = result.model.predict_proba(result.features.transform(test.texts))[:, 1]
odd = tc.ConfusionMatrix(np.arange(64).reshape(8, 8) * 17, {ODD!r}, rows="actual")
def named(widget, name):
    return widget.add_class(f"test-{{name}}")
"""
WIDGETS = {
    "editor": "MatrixEditor()",
    "twin": "MatrixEditor()",
    "classes": "MatrixEditor(examples.three_topics)",
    "odd": "MatrixEditor(odd, metric='MCC')",
    "averages": "MacroMicro()",
    "prevalence": "Prevalence()",
    "threshold": "Threshold(test.labels, scores, positive='spam')",
    "prediction": "TextToPrediction(result)",
    "splits": "Splits(sms)",
    "leakage": "Leakage(sms)",
    "mistakes": "Mistakes(result)",
}
OUTPUTS = ["odd", r"HTML('<p class=test-maths>$x$</p>')", "plots.confusion_matrix(odd)"]
PATIENCE = 60_000

# Names whatever is cut off, sticks out of the widget, or is written over other writing.
FAULTS = """widget => {
    const frame = widget.getBoundingClientRect(), faults = [], lines = [];
    for (const each of [widget, ...widget.querySelectorAll('div, .tc-cell input, button')]) {
        const clips = each.tagName != 'DIV' || getComputedStyle(each).overflowX != 'visible';
        if (clips && each.scrollWidth > each.clientWidth + 1) faults.push(`cut ${each.className}`);
    }
    const walker = document.createTreeWalker(widget, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
        const node = walker.currentNode, range = document.createRange();
        if (!node.data.trim() || node.parentElement.closest('.tc-grid label')) continue;
        range.selectNode(node);
        for (const box of range.getClientRects()) {
            if (box.left < frame.left || box.right > frame.right) faults.push(`out ${node.data}`);
            for (const [other, text] of lines) {
                const wide = Math.min(box.right, other.right) - Math.max(box.left, other.left);
                const tall = Math.min(box.bottom, other.bottom) - Math.max(box.top, other.top);
                if (wide > 1 && tall > 4) faults.push(`${node.data} over ${text}`);
            }
            lines.push([box, node.data]);
        }
    }
    return faults;
}"""


@pytest.fixture(scope="module")
def page(lab):
    opening = [f"named(widgets.{call}, {name!r})" for name, call in WIDGETS.items()]
    lab.run_code(SETUP, *opening, *OUTPUTS)
    expect(lab.page.locator(".tc-view .tc")).to_have_count(len(WIDGETS), timeout=PATIENCE)
    yield lab.page
    assert lab.errors() == []


@pytest.fixture(scope="module")
def result(sms):
    return tc.train_and_evaluate(sms, tc.TfIdf(), tc.NaiveBayes)


def shows(widget, figures):
    for name, value in figures.items():
        text = f"{value:.3f}" if isinstance(value, float) else str(value)
        expect(widget.locator(f'[data-figure="{name}"]')).to_have_text(text, timeout=PATIENCE)


def says(locator, text):
    expect(locator).to_contain_text(text, timeout=PATIENCE)


def enter(widget, label, value):
    box = widget.get_by_label(label, exact=True)
    box.fill(str(value))
    box.press("Enter")


def slide(widget, name, *keys):
    for key in keys:
        widget.locator(f".tc-{name}").get_by_role("slider").press(key)


def outcomes(cm, label):
    return vars(cm.one_vs_rest(label))


def test_editing_counts_changes_one_copy_only(page):
    editor, twin = page.locator(".test-editor"), page.locator(".test-twin")
    colour = "cell => getComputedStyle(cell).backgroundColor"
    twins_colour = twin.locator(".tc-cell-0-0").evaluate(colour)
    enter(editor, "actual spam, predicted spam", 0)
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowDown")
    cm = tc.ConfusionMatrix([[0, 39], [30, 570]], ["spam", "ham"], rows="actual")
    shows(editor, {"accuracy": cm.accuracy(), "macro F1": cm.f1(average="macro")})
    editor.get_by_label("Challenge").select_option(index=1)
    shows(editor, {"challenge": "○ Challenge not met yet."})
    enter(editor, "actual ham, predicted ham", 5700)
    shows(editor, {"challenge": "✓ Challenge met."})
    editor.get_by_label("Class", exact=True).press("ArrowDown")
    shows(editor, {"recall": 5700 / 5730})
    assert editor.locator(".tc-cell-0-0").evaluate(colour) != twins_colour
    assert twin.locator(".tc-cell-0-0").evaluate(colour) == twins_colour
    shows(twin, {"recall": examples.university_mail.recall("spam")})
    editor.get_by_role("button", name="Reset").press("Enter")
    shows(editor, {"accuracy": examples.university_mail.accuracy()})
    expect(editor.locator(".tc-cell-1-1 input")).to_have_value("570", timeout=PATIENCE)


def test_loading_flipping_renaming_adding_and_removing(page):
    editor, cm = page.locator(".test-classes"), examples.intent_router
    editor.get_by_label("Example").select_option(label="intent router")
    editor.get_by_label("Class", exact=True).select_option(label="clarify")
    editor.get_by_label("Metric").select_option(label="precision")
    shows(editor, outcomes(cm, "clarify") | {"MCC": cm.mcc()})
    says(editor.locator(".tc-working"), repr(cm.explain("precision", "clarify")))
    editor.get_by_label("Rows").select_option(label="predicted")
    expect(editor.locator(".tc-cell input").nth(1)).to_have_value("8", timeout=PATIENCE)
    totals = [*cm.counts.sum(axis=0), *cm.counts.sum(axis=1), cm.total]
    expect(editor.locator(".tc-total-box")).to_have_text(list(map(str, totals)), timeout=PATIENCE)
    enter(editor, "name of class 4", "calculator")
    says(editor.get_by_role("alert"), "name of its own")
    expect(editor.get_by_label("name of class 4")).to_have_value("clarify", timeout=PATIENCE)
    enter(editor, "name of class 4", "ask")
    says(editor.locator(".tc-working"), "precision(ask)")
    editor.get_by_role("button", name="Add class").press("Space")
    expect(editor.locator(".tc-cell")).to_have_count(25, timeout=PATIENCE)
    editor.get_by_role("button", name="Remove class").click()
    shows(editor, {"accuracy": float(cm.counts[:3, :3].trace() / cm.counts[:3, :3].sum())})


def test_the_boxes_line_up_under_their_headings(page):
    editor = page.locator(".test-odd")
    for k in range(8):
        cell = editor.locator(f".tc-cell-{k}-{k}").bounding_box()
        head = editor.locator(".tc-head-box").nth(k).bounding_box()
        name = editor.locator(f".tc-name-{k}").bounding_box()
        assert head["x"] == pytest.approx(cell["x"], abs=1)
        assert cell["y"] < name["y"] + name["height"] / 2 < cell["y"] + cell["height"]


def test_macro_micro(page):
    widget, cm = page.locator(".test-averages"), examples.intent_router
    macro = cm.recall(average="macro")
    shows(widget, {"macro recall": macro, "micro recall": cm.accuracy()})
    slide(widget, "size-3", "End")
    larger = cm.at_prevalence("clarify", 1000 / 1180)
    shows(widget, {"micro recall": larger.accuracy(), "macro recall": macro})
    widget.get_by_role("slider", name="recall of clarify").press("Home")
    shows(widget, {"macro recall": macro - cm.recall("clarify") / 4})


def test_prevalence(page):
    widget = page.locator(".test-prevalence")
    shows(widget, {"precision": examples.rare_disease.precision("sick")})
    slide(widget, "share", "Home")
    slide(widget, "recall", "End")
    slide(widget, "specificity", "End", "ArrowLeft", "ArrowLeft")
    test = tc.ConfusionMatrix([[1000, 0], [2, 998]], ["sick", "healthy"], rows="actual")
    shows(widget, {"precision": test.at_prevalence("sick", 0.001).precision("sick"), "tp": 1})


def test_threshold(page, result):
    widget, test = page.locator(".test-threshold"), result.parts["test"]
    scored = test.labels, result.model.predict_proba(result.features.transform(test.texts))[:, 1]

    def shows_threshold(threshold, fn_cost):
        cm = tc.ConfusionMatrix.from_scores(*scored, positive="spam", threshold=threshold)
        cost = cm.one_vs_rest("spam").expected_cost(fp_cost=1, fn_cost=fn_cost)
        shows(widget, {"threshold": f"{threshold:.6g}", "cost": cost} | outcomes(cm, "spam"))

    slide(widget, "slider", "ArrowLeft", "ArrowLeft", "ArrowLeft")
    shows_threshold(0.47, 1)
    widget.locator(".tc-slider").get_by_role("slider").hover()
    page.mouse.down()
    page.mouse.move(0, 0, steps=25)
    page.mouse.up()
    shows_threshold(0, 1)
    widget.get_by_role("button", name="Go to cheapest").click()
    best = tc.cheapest_threshold(*scored, positive="spam", fp_cost=1, fn_cost=1)
    shows_threshold(best, 1)
    enter(widget, "cost of one FN", 20)  # by now the browser has moved the handle, too
    shows_threshold(best, 20)


def test_text_to_prediction(page, result):
    widget, text = page.locator(".test-prediction"), "free prize zorblax $$ <b>x</b>"
    widget.get_by_label("Message").press_sequentially(text)
    probability = result.model.predict_proba(result.features.transform([text])).max()
    expect(widget.locator(".tc-chip")).to_have_text(result.features.terms(text), timeout=PATIENCE)
    shows(widget, {"label": result.predict([text])[0], "probability": float(probability)})
    says(widget.locator(".tc-unknown").first, "zorblax")


def test_splits(page, sms):
    widget = page.locator(".test-splits")
    widget.get_by_label("Split").press("ArrowDown")
    widget.get_by_role("button", name="Reshuffle").press("Enter")
    shows(widget, {"seed": 1})
    for title, stratify in [("Random", False), ("Stratified", True)]:
        parts = tc.split(sms, (0.7, 0.15, 0.15), seed=1, stratify=stratify)
        for name, part in zip(["train", "dev", "test"], parts, strict=True):
            shows(widget, {f"{title} {name}": part.labels.count("spam")})


def test_leakage(page, sms):
    widget = page.locator(".test-leakage")
    widget.get_by_label("Switch the leak on").press("Space")
    widget.get_by_label("Leak", exact=True).select_option(label="oversampling")
    widget.get_by_role("button", name="Ten more splits").press("Enter")
    honest, leaky = zip(*(LEAKS["oversampling"](sms, seed) for seed in range(20)), strict=True)
    shows(widget, {"honest": fmean(honest), "leaky": fmean(leaky)})


def test_mistakes(page, result):
    widget = page.locator(".test-mistakes")
    expect(widget.locator(".tc-grid button")).to_have_text(list(map(str, result.test.counts.flat)))
    widget.get_by_title("actual ham, predicted ham").press("Enter")
    says(widget, f"Actually ham, predicted ham: {result.test.counts[0, 0]} documents")
    p_ham = result.model.predict_proba(result.features.transform(result.parts["test"].texts))[:, 0]
    says(widget.locator("tbody td").first, f"{p_ham.max():.3f}")
    widget.get_by_role("button", name="Next").press("Enter")
    says(widget, "page 2 of")


def test_every_control_has_a_label_and_takes_focus(page):
    controls = page.locator(".tc-widget :is(input, select, button, [role=slider])")
    found = controls.evaluate_all(
        """controls => controls.map(each => {
            const label = each.tagName == 'BUTTON' ? each : each.labels?.[0];
            return [each.ariaLabel ?? label?.textContent, each.tabIndex];
        })"""
    )
    assert len(found) > 100
    assert [each for each in found if not (each[0] or "").strip() or each[1] < 0] == []


def test_labels_show_as_typed_although_mathjax_is_at_work(page):
    expect(page.locator(".test-maths mjx-container")).to_have_count(1, timeout=PATIENCE)
    table, editor = page.locator(".jp-RenderedHTML .tc"), page.locator(".test-odd")
    expect(table.locator("th[scope=col]")).to_have_text(["actual", *ODD, "total"])
    expect(editor.locator(".tc-head-box")).to_have_text(ODD)
    labels = [f"actual {a}, predicted {p}" for a in ODD for p in ODD]
    expect(editor.locator(".tc-cell label")).to_have_text(labels, timeout=PATIENCE)
    assert page.locator(":is(.tc, .tc-widget) mjx-container").count() == 0


def test_a_plot_shows_once(page):
    expect(page.locator(".jp-RenderedImage img")).to_have_count(1, timeout=PATIENCE)


@pytest.mark.parametrize(("theme", "is_bright"), [("Dark", True), ("Light", False)])
def test_nothing_is_clipped_or_overlaps_and_text_follows_the_theme(page, lab, theme, is_bright):
    lab.theme(theme)
    faults = {name: page.locator(f".test-{name}").evaluate(FAULTS) for name in WIDGETS}
    assert {name: found for name, found in faults.items() if found} == {}
    reds = page.locator(".tc-widget :is(text, td, input[type=number])").evaluate_all(
        """all => all.map(each => getComputedStyle(each)[each.tagName == 'text' ? 'fill' : 'color'])
                     .map(colour => +colour.match(/\\d+/)[0])"""
    )
    assert {red > 127 for red in reds} == {is_bright}


def test_the_page_asks_only_loopback(page, lab):
    addresses = [urlsplit(url) for url in lab.requests]
    assert {a.hostname for a in addresses if a.scheme not in ("data", "blob")} == {"127.0.0.1"}
