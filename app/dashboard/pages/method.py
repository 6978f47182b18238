"""The method in plain words, with the back-test that checks it."""

from dash import html

from bestofk.app.dashboard import components as ui
from bestofk.app.dashboard.plots import plot
from bestofk.app.dashboard.site import Content, Site
from bestofk.app.views.badges import verdict_badge
from bestofk.app.views.outline import LIMITS
from bestofk.app.views.validation import backtest_chart, ceiling_chart
from bestofk.app.workflows.backtest import bundled_backtest
from bestofk.audits.backtest.result import Backtest
from bestofk.audits.formatting import EVIDENCE_LABELS
from bestofk.audits.result import METHOD_VERSION, EvidenceLevel, Verdict

_VERDICTS: dict[Verdict, str] = {
    "holds": "The lead is larger than luck would give. A search with nothing better than its "
    "baseline gets this verdict at most one time in twenty.",
    "undecided": "The lead is beyond luck if the candidates make similar mistakes, as they usually "
    "do, and not otherwise. Or it would hold only on a guess, which the audit names.",
    "within_luck": "Luck alone could have given this lead. The winner may still be better: these "
    "results do not show it.",
    "insufficient": "The noise is not known, or there is nothing to compare with. The audit says "
    "what is missing.",
}
_EVIDENCE: dict[EvidenceLevel, str] = {
    "summary": "The winner's score, k and n.",
    "spread": "Also how widely the candidates' scores vary on each task.",
    "table": "The scores of the candidates, or of the best few.",
    "items": "Each candidate's result on each test item, so that their likeness is measured.",
}
_TERMS = {
    "Margin": "The winner's lead over the best baseline, or over the runner-up if there is none.",
    "Expected luck": "The lead that a search of this size gets on average when nothing is better.",
    "Margin needed": "The smallest lead that would hold.",
    "Break-even k": "The largest search after which this lead would still hold.",
    "Inflation": "How much of the winner's score is probably luck: reported minus true score. "
    "Its range holds what the back-test realises about nine times in ten.",
    "Ceiling": "Inflation if all k were equally good and independent. Usually it is far less.",
    "Standard error": "How far a score typically moves on another sample of test items.",
}
_BACKTESTED = {
    "items": "From the per-item scores",
    "table": "From the table of scores",
    "top5": "From the top 5 of k",
    "summary": "From the summary",
}


def layout(site: Site) -> Content:
    verdicts = [
        (ui.badge(verdict_badge(verdict)), meaning) for verdict, meaning in _VERDICTS.items()
    ]
    evidence = [(html.Strong(EVIDENCE_LABELS[one]), meaning) for one, meaning in _EVIDENCE.items()]
    terms = [(html.Strong(term), meaning) for term, meaning in _TERMS.items()]
    growth = ui.card(plot(ceiling_chart()), title="The first few tries buy the most luck")
    return [
        ui.page_header("Method", "What an audit does, and how well it has been found to work."),
        ui.section("Why the best of many looks better than it is", ui.columns(_idea(), growth)),
        ui.section("The four verdicts", _definitions(verdicts)),
        ui.section("The figures", _definitions(terms)),
        ui.section(
            "Evidence",
            _definitions(evidence),
            lead="The more that was published, the less an audit has to assume.",
        ),
        _backtest(bundled_backtest()),
        ui.section(
            "What it cannot see",
            html.P(LIMITS),
            ui.note(
                "Each audit names its test, which allows at 5% for all k candidates; with no "
                "baseline, by rank verification (Hung and Fithian). The interval is the zoom "
                f"correction (Zrnic and Fithian). This is version {METHOD_VERSION} of the method."
            ),
        ),
    ]


def _definitions(rows: list[tuple[Content, str]]) -> Content:
    pairs = [html.Div([html.Dt(term), html.Dd(meaning)]) for term, meaning in rows]
    return html.Dl(pairs, className="card definitions")


def _idea() -> Content:
    paragraphs = (
        "A test score is a measurement with noise in it. The same model would score a little "
        "higher or lower on another sample of questions, or after training with another seed.",
        "Try many candidates and report the best, and you pick the luckiest along with the most "
        "able. Even if all are equally good, one comes first, and its score is too high. Nobody "
        "has done anything wrong: this is how every search works.",
        "How much luck a search can buy depends on how many candidates it tried (k) and on how few "
        "items judged them (n). That is its selection budget. An audit sets the claimed margin "
        "beside it.",
        "Real candidates differ in ability and get many of the same items right, which leaves less "
        "to luck than the textbook formula says. So that formula is shown only as a ceiling, "
        "beside an estimate that has been checked against real results.",
    )
    return html.Div([html.P(text) for text in paragraphs], className="prose")


def _backtest(backtest: Backtest) -> Content:
    header, rows = backtest.score_table()
    lead = (
        "On real leaderboards and searches, we chose a winner on part of the evidence, predicted "
        "its inflation, and measured the real inflation on the rest. A perfect prediction lies on "
        f"the line. Each point is one board or search at one size, over {backtest.splits} splits."
    )
    tuning = " Each was predicted with constants fitted on the others." if backtest.tuned else ""
    panels = [
        ui.card(plot(backtest_chart(backtest, level, title)), title=title)
        for level, title in _BACKTESTED.items()
    ]
    return ui.section(
        "The back-test",
        *ui.pairs(panels),
        ui.table([name[0].upper() + name[1:] for name in header], rows, (2, 3, 4, 5)),
        ui.note(
            "All in standard errors. Error is the mean distance from the line, and bias its signed "
            "mean. RMSE is that of the corrected score against the one measured on the rest. "
            "Covered is how often the estimate's range holds the realised inflation. Simulated "
            "boards have real scores and simulated items. Hidden ones have a hidden test set, and "
            "tuned nothing."
        ),
        lead=lead + tuning,
    )
