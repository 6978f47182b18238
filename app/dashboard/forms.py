"""Forms: labelled controls, and errors that appear beside the field at fault."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from dash import Input, Output, State, ctx, dcc, html, no_update, set_props

from bestofk.app.dashboard.callbacks import DESTINATION, Callback, Decorator, in_browser, on_server
from bestofk.app.dashboard.components import ButtonKind, button
from bestofk.app.dashboard.site import Content, Site
from bestofk.app.remedies import reword
from bestofk.data.errors import InputError

# The output of a callback that returns an address to open. The present one is reloaded.
GO_TO = Output(DESTINATION.id, "data", allow_duplicate=True)


@dataclass(frozen=True)
class Form:
    """`fields` are named as `InputError.field` names them, and must all be in the page.

    An error about anything else goes to the field that `shown_at` names for it, or to `errors()`.
    `flags` has the label of the control that stands for each flag that a message may name.
    Controls built with the same `memory` keep what was typed when the page is shown again.
    """

    name: str
    fields: tuple[str, ...] = ()
    flags: Mapping[str, str] = dataclasses.field(default_factory=dict)
    shown_at: Mapping[str, str] = dataclasses.field(default_factory=dict)
    memory: str = ""

    def id(self, field: str) -> str:
        return f"{self.name}-{field}"

    def value(self, field: str) -> State:
        return State(self.id(field), "value")

    def values(self, *fields: str) -> dict[str, State]:
        """These fields' values as one argument, in which a field that the page lacks is None."""
        return {field: State(self.id(field), "value", allow_optional=True) for field in fields}

    def changed(self, field: str) -> Input:
        return Input(self.id(field), "value")

    def entered(self, *fields: str) -> list[Input]:
        return [Input(self.id(field), "n_submit") for field in fields]

    def clicked(self, name: str) -> Input:
        return Input(self.id(name), "n_clicks")

    def on(
        self, *triggers: Input, output: Any = GO_TO, writes: bool = True, **arguments: Any
    ) -> Decorator:
        """Declare a callback, as `on_server` does, that runs on `triggers` as well.

        It is refused if it `writes` to a read-only site. An `InputError` is shown beside its field
        and changes no output, so nothing that was typed is lost.
        """

        def declare(function: Callback) -> Callback:
            @on_server(output, triggers=list(triggers), **arguments)
            def guarded(site: Site, triggers: list[Any], **given: Any) -> Any:
                # Dash also calls back when a button first appears, and that must never write.
                if writes and not any(trigger["value"] for trigger in ctx.triggered):
                    return no_update
                self._show(None, "")
                try:
                    if writes:
                        site.require_writable()
                    return function(site, **given)
                except InputError as error:
                    at_fault = self.shown_at.get(error.field or "", error.field)
                    message = self.without_flags(str(error))
                    self._show(at_fault if at_fault in self.fields else None, message)
                    return no_update

            return function

        return declare

    def on_submit(self, *triggers: Input, **settings: Any) -> Decorator:
        """The button is off meanwhile, so that a second click does not do the work twice."""
        busy = [(Output(self.id("submit"), "disabled"), True, False)]
        return self.on(self.clicked("submit"), *triggers, running=busy, **settings)

    def field(self, field: str, label: str, control: Content, hint: Content = None) -> Content:
        """A control, whose id is `self.id(field)`, with its label and the place for its error."""
        heading = html.Label(label, htmlFor=self.id(field))
        return html.Div([heading, control, *self._under(field, hint)], className="field")

    def text(
        self, field: str, label: str, value: object = None, hint: Content = None, example: str = ""
    ) -> Content:
        """One line of text. Numbers are typed here too, and read with `workflows.typed`."""
        shown = "" if value is None else str(value)
        control = dcc.Input(shown, placeholder=example, autoComplete="off", **self._named(field))
        return self.field(field, label, control, hint)

    def passage(
        self, field: str, label: str, value: str = "", hint: Content = None, example: str = ""
    ) -> Content:
        control = dcc.Textarea(value=value, placeholder=example, **self._named(field))
        return self.field(field, label, control, hint)

    def select(
        self,
        field: str,
        label: str,
        options: Mapping[Any, str],
        value: str | None = None,
        hint: Content = None,
        empty: str | None = None,
    ) -> Content:
        """`options` maps values to labels. With `empty`, none need be chosen."""
        control = dcc.Dropdown(
            _listed(options),
            value,
            clearable=empty is not None,
            searchable=len(options) > 8,
            placeholder=empty,
            **self._named(field),
        )
        return self.field(field, label, control, hint)

    def choice(self, field: str, label: str, options: Mapping[str, str], value: str) -> Content:
        """One of a few options, all in view."""
        control = dcc.RadioItems(_listed(options), value, inline=True, **self._named(field))
        return html.Fieldset([html.Legend(label), control, *self._under(field)], className="field")

    def tick(self, field: str, label: str, ticked: bool = False) -> Content:
        """A check box, whose value is a list: empty unless it is ticked."""
        control = dcc.Checklist(_listed({"yes": label}), ["yes"] * ticked, **self._named(field))
        return html.Div([control, *self._under(field)], className="field")

    def submit(self, label: str, kind: ButtonKind = "primary") -> Content:
        return button(label, self.id("submit"), kind)

    def errors(self, field: str | None = None) -> Content:
        """The place for one field's error, or for all that belong to no field."""
        return html.Div(id=self._error_id(field), className="error", role="alert")

    def outcome(self, stale: str, content: Content = None, values: Any = None) -> Content:
        """The place for a result, which gives way to `stale` once the fields no longer match it."""
        return html.Div(
            [
                html.Div(content, id=self.id("outcome"), className="result"),
                html.P(stale, className="notice instead"),
                dcc.Store(id=self.id("answered"), data=values),
            ],
            id=self.id("answer"),
            className="answer",
            role="status",
        )

    @property
    def answer(self) -> list[Output]:
        """A callback's outputs: the result, and the fields' values that it is for, by name."""
        return [Output(self.id("outcome"), "children"), Output(self.id("answered"), "data")]

    def watch_outcome(self, fields: Sequence[str]) -> None:
        """In the browser, so that it also holds while the server is slow or gone."""
        in_browser(
            f"(known, ...values) => window.bestofk.answerClass({list(fields)}, values, known)",
            Output(self.id("answer"), "className"),
            Input(self.id("answered"), "data"),
            *(Input(self.id(field), "value", allow_optional=True) for field in fields),
        )

    def without_flags(self, message: str) -> str:
        """A message that names this form's controls in place of the command line's flags."""
        return reword(message, self.flags)

    def _named(self, field: str) -> dict[str, Any]:
        kept = {"persistence": self.memory, "persistence_type": "session"} if self.memory else {}
        return {"id": self.id(field), **kept}

    def _show(self, at_fault: str | None, message: str) -> None:
        for field in (None, *self.fields):
            set_props(self._error_id(field), {"children": message if field == at_fault else ""})

    def _error_id(self, field: str | None) -> str:
        return f"{self.id(field or 'form')}-error"

    def _under(self, field: str, hint: Content = None) -> list[Content]:
        error = self.errors(field) if field in self.fields else None
        return [error, html.P(hint, className="hint") if hint else None]


def _listed(options: Mapping[str, str]) -> Any:
    return [{"value": key, "label": text} for key, text in options.items()]


def typed_text(value: str | None) -> str:
    """What a text field holds. Dash gives None for one that was never typed in."""
    return (value or "").strip()


def field_row(*fields: Content) -> Content:
    """Fields side by side where there is room."""
    return html.Div(list(fields), className="fields")
