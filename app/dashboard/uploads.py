"""Tables that a person gives through the browser: pasted, dropped or at an address.

Nothing typed into a page is ever taken for a path on the server.
"""

import base64
import binascii
import re
from dataclasses import dataclass
from typing import Any

from dash import Input, Output, State, ctx, dcc, html

from bestofk.app.dashboard import components as ui
from bestofk.app.dashboard.callbacks import in_browser
from bestofk.app.dashboard.forms import Form, typed_text
from bestofk.app.dashboard.site import Content, Site
from bestofk.data import limits
from bestofk.data.claims import PASTED
from bestofk.data.errors import InputError
from bestofk.data.options import ReadOptions
from bestofk.data.records import Results
from bestofk.ingest.reading import read_documents
from bestofk.ingest.sources.document import Document
from bestofk.ingest.sources.loading import is_remote, load_documents

# Uploads travel as base64, a third larger, beside the rest of their form.
MAX_REQUEST_BYTES = limits.MAX_UPLOAD_BYTES * 3 // 2

SOURCE_FIELDS = ("paste", "file", "address")


@dataclass(frozen=True, eq=False)
class Given:
    """What came through `field`, one of `SOURCE_FIELDS`. `origin` names it in the claim."""

    field: str
    origin: str
    documents: list[Document]

    def read(self, options: ReadOptions) -> Results:
        if self.field == "address" and len(self.documents) > 1:
            return read_documents([], options, found=self.documents)
        return read_documents(self.documents, options)


def drop_zone(form: Form, label: str, what: str, multiple: bool = True) -> Content:
    """The form's `file` field. Its size is checked in the browser too, before it is read."""
    words = [html.Strong("Drop a file here, or choose one"), html.Span(what)]
    zone = dcc.Upload(
        html.Button(words, type="button", className="drop"),
        id=form.id("file"),
        multiple=multiple,
        className_active="dropping",
    )
    limit: dict[str, Any] = {"data-limit": limits.MAX_UPLOAD_BYTES}
    return html.Div(form.field("file", label, zone), **limit)


def chosen_files(form: Form) -> list[State]:
    """One argument of a callback, for `uploaded`."""
    return [State(form.id("file"), "filename"), State(form.id("file"), "contents")]


def uploaded(names: list[str] | None, contents: list[str] | None) -> list[Document]:
    """The documents behind a `dcc.Upload`'s names and data addresses."""
    if not names or not contents:
        raise InputError("Choose a file first.", field="file")
    documents = []
    for name, data in zip(names, contents, strict=True):
        plain_name = re.split(r"[/\\]", name)[-1] or "upload"
        try:
            documents.append(
                Document(plain_name, plain_name, base64.b64decode(data.partition(",")[2]))
            )
        except binascii.Error:
            raise InputError(f"{plain_name}: the upload is damaged.", field="file") from None
    size = sum(len(document.content) for document in documents)
    limits.require_within(size, limits.MAX_UPLOAD_BYTES, "bytes", "The upload")
    return documents


def source_fields(form: Form, verb: str, example: str, *beside: Content) -> Content:
    """The three ways to give a table, each with a button that begins with `verb`."""
    paste = [
        form.passage("paste", "Paste a table", example=example),
        ui.button(f"{verb} the table", form.id("use-paste"), "primary"),
    ]
    what = "PDF, LaTeX, HTML, CSV, Excel, a harness's results or a search log"
    others = [
        drop_zone(form, "Or give a file", what),
        html.Button(id=form.id("use-file"), className="button again", type="button", hidden=True),
        form.text("address", "Or an address", example="https://…, arxiv:ID or github:owner/repo@…"),
        ui.button(f"{verb} from the address", form.id("use-address")),
        html.Div(list(beside), className="below-grid") if beside else None,
    ]
    return html.Div([html.Div(paste, className="paste"), html.Div(others)], className="sources")


def offer_file_again(form: Form) -> None:
    """After an error, offer the chosen file again, so that it need not be found twice."""
    in_browser(
        "names => [`Try ${names.join(', ')} again`, false]",
        Output(form.id("use-file"), "children"),
        Output(form.id("use-file"), "hidden"),
        Input(form.id("file"), "filename"),
    )


def source_arguments(form: Form) -> dict[str, Input | State]:
    """One argument of a callback that runs when a table is given, for `given_table` to read."""
    return {
        **{f"use_{one}": form.clicked(f"use-{one}") for one in SOURCE_FIELDS},
        "contents": Input(form.id("file"), "contents"),
        "entered": Input(form.id("address"), "n_submit"),
        "names": State(form.id("file"), "filename"),
        "paste": form.value("paste"),
        "address": form.value("address"),
    }


def given_table(site: Site, source: dict[str, Any]) -> Given:
    """What the control that triggered the callback holds. An error names that control."""
    field = str(ctx.triggered_id).rpartition("-")[2]
    try:
        if field == "paste":
            return _pasted(source["paste"] or "")
        if field == "address":
            return _fetched(site, typed_text(source["address"]))
        documents = uploaded(source["names"], source["contents"])
        return Given("file", ", ".join(one.origin for one in documents[:3]), documents)
    except InputError as error:
        raise InputError(str(error), field=field) from None


def _pasted(text: str) -> Given:
    if not text.strip():
        raise InputError("Paste a table here first, with its header row.")
    return Given("paste", PASTED, [Document(PASTED, "pasted", text.encode(errors="replace"))])


def _fetched(site: Site, address: str) -> Given:
    if not is_remote(address):
        raise InputError(
            "An address begins with https://, http://, arxiv: or github:. For a file on your "
            "computer, use the box above."
        )
    documents = load_documents(address, cache=site.workspace.cache, progress=site.progress)
    # As the downloader names it, which leaves out any password or token in the address.
    return Given("address", documents[0].origin, documents)
