"""Fields that say how an experiment was run and what it claims, for every form about a claim."""

from dash import Output, html

from bestofk.app.dashboard.callbacks import in_browser
from bestofk.app.dashboard.forms import Form
from bestofk.app.dashboard.site import Content
from bestofk.app.remedies import controls_of
from bestofk.app.workflows.drafting.answers import Answers

LABELS = {
    "chosen_on": "The winner was chosen on",
    "adaptive": "Earlier scores steered later tries",
    "claims": "What is claimed",
    "within": "Level within",
    "runs": "Runs behind each mean",
    "paired": "The runs share their seeds",
    "proportion": "The score is a mean of item scores from 0 to 1",
}
FIELDS = tuple(LABELS)
FLAGS = controls_of(LABELS)

_CHOSEN_ON = {"test": "These same test scores", "validation": "Separate validation data"}
_CLAIMS = {
    "average": "Better on average",
    "most-tasks": "Better on most tasks",
    "every-task": "Better on every task",
    "parity": "Level with the baseline",
}


def chosen_on(form: Form, answers: Answers) -> Content:
    hint = "A choice on other data buys no luck on these scores."
    label, value = LABELS["chosen_on"], answers.get("chosen_on")
    return form.select("chosen_on", label, _CHOSEN_ON, value, hint, empty="Not stated")


def claimed(form: Form, answers: Answers, several_tasks: bool) -> Content:
    """The margin of a claim of parity shows only with that claim."""
    own = answers.get("claims") or "average"
    offered = ("average", "parity", own)
    options = {key: text for key, text in _CLAIMS.items() if several_tasks or key in offered}
    hint = "The largest gap that still counts as level, in the score's units."
    within = form.text("within", LABELS["within"], answers.get("within"), hint)
    return html.Div(
        [
            form.select("claims", LABELS["claims"], options, own),
            html.Div(within, id=form.id("parity"), hidden=own != "parity"),
        ]
    )


def direction(form: Form, answers: Answers) -> Content:
    own = "lower" if answers.get("direction") == "lower" else "higher"
    return form.choice(
        "direction", "A better score is", {"higher": "Higher", "lower": "Lower"}, own
    )


def runs(form: Form, answers: Answers) -> Content:
    return form.text("runs", LABELS["runs"], answers.get("runs"), "Seeds behind a mean ± SD.")


def tick(form: Form, answers: Answers, field: str) -> Content:
    return form.tick(field, LABELS[field], bool(answers.get(field)))


def follow_claim(form: Form) -> None:
    hidden = Output(form.id("parity"), "hidden")
    in_browser("claim => claim !== 'parity'", hidden, form.changed("claims"), on_load=True)
