"""How many items or runs it takes for a gain to hold."""

from typing import Any

from dash import Input, Output, State, html

from bestofk.app.dashboard import components as ui
from bestofk.app.dashboard.callbacks import in_browser
from bestofk.app.dashboard.forms import Form, field_row, typed_text
from bestofk.app.dashboard.site import Content, Site
from bestofk.app.dashboard.uploads import chosen_files, drop_zone, uploaded
from bestofk.app.remedies import controls_of
from bestofk.app.views.outline import Figure
from bestofk.app.workflows.readings import Reading
from bestofk.app.workflows.typed import read_count, read_number
from bestofk.data.errors import InputError
from bestofk.data.options import ReadOptions

_LABELS = {
    "score": "Baseline's score",
    "gain": "True gain",
    "k": "Candidates to try (k)",
    "power": "Power",
    "noise_sd": "Run-to-run SD",
    "old": "Old side's name",
    "new": "New side's name",
    "metric": "Metric",
}
_TICKS = {"paired": "The runs share their seeds", "lower_is_better": "Lower is better"}
_FIELDS = (*_LABELS, *_TICKS, "upload")
FORM = Form(
    "plan",
    (*_LABELS, "paired", "file"),
    controls_of(_LABELS | _TICKS),
    dict.fromkeys(("pilot", "source", "items"), "file"),
)


def layout(site: Site) -> Content:
    def text(field: str, hint: str, value: str = "") -> Content:
        return FORM.text(field, _LABELS[field], value, hint)

    pilot = [
        drop_zone(FORM, "Pilot", "Per-item scores or runs: one file, or the old and the new"),
        html.Div(FORM.text("upload", "Pilot"), hidden=True),
        html.Div(
            [
                ui.note(html.Span(id=FORM.id("chosen"))),
                ui.button("Remove", FORM.id("remove"), "quiet"),
            ],
            id=FORM.id("given"),
            hidden=True,
        ),
        field_row(
            text("old", "If the pilot has more than two."),
            text("new", "Else the two best are taken."),
            text("metric", "If it has several."),
        ),
    ]
    return [
        ui.page_header("Plan", "How many items or runs it takes for a true gain to hold."),
        ui.card(
            field_row(
                text("score", "Such as 78% or 0.78. A pilot has its own."),
                text("gain", "In the score's units; with none, in points."),
                text("k", "More tries take more evidence.", "1"),
                text("power", "How often the gain should hold.", "0.8"),
            ),
            ui.disclosure("From a pilot, paired by item or seed", *pilot),
            ui.disclosure(
                "Runs, or a score where lower is better",
                field_row(text("noise_sd", "To plan runs without a pilot.")),
                *(FORM.tick(field, label) for field, label in _TICKS.items()),
            ),
            ui.button_row(FORM.submit("Plan")),
            FORM.errors(),
        ),
        FORM.outcome("The figures have changed. Plan again."),
    ]


def _outcome(answers: dict[str, Any], readings: list[Reading]) -> Content:
    from bestofk.app.workflows.planning import Goal, make_plan  # scipy.stats is slow to import.

    typed = {field: typed_text(answers[field]) or None for field in _LABELS}
    if typed["gain"] is None:
        raise InputError("Give the gain that you hope for.", field="gain")
    power = read_number((typed["power"] or "").removesuffix("%"), "power", "The power")
    goal = Goal(
        gain=typed["gain"],
        score=typed["score"],
        k=read_count(typed["k"], "k") or 1,
        power=Goal.power if power is None else power,
        noise_sd=read_number(typed["noise_sd"], "noise_sd", "The SD"),
        paired=bool(answers["paired"]),
        old=typed["old"],
        new=typed["new"],
    )
    lower = bool(answers["lower_is_better"]) or None
    plan = make_plan(goal, readings, ReadOptions(metric=typed["metric"], lower_is_better=lower))
    return ui.card(
        ui.figures(
            Figure(f"{plan.units.capitalize()} needed", f"{plan.n:,}"),
            Figure("Power", f"{plan.power:.0%}"),
        ),
        html.P(plan.headline),
        ui.bullets(plan.details),
    )


FORM.watch_outcome(_FIELDS)
# The hidden field changes with every upload, which marks an earlier plan as out of date.
in_browser(
    "(contents, names) => contents"
    " ? [`Pilot: ${names.join(', ')}`, false, `${Date.now()}`] : ['', true, '']",
    Output(FORM.id("chosen"), "children"),
    Output(FORM.id("given"), "hidden"),
    Output(FORM.id("upload"), "value"),
    Input(FORM.id("file"), "contents"),
    State(FORM.id("file"), "filename"),
)
in_browser("() => null", Output(FORM.id("file"), "contents"), FORM.clicked("remove"))


@FORM.on_submit(
    *FORM.entered(*_LABELS),
    output=FORM.answer,
    writes=False,
    answers=FORM.values(*_FIELDS),
    files=chosen_files(FORM),
)
def plan(site: Site, answers: dict[str, Any], files: list[Any]) -> list[Any]:
    documents = uploaded(*files) if files[1] else []
    if len(documents) > 2:
        raise InputError("A pilot is one file, or two: the old and the new.", field="file")
    return [_outcome(answers, [Reading([one]) for one in documents]), answers]
