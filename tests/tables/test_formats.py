import io

import duckdb
import openpyxl
import pytest

from bestofk.data import limits
from tests.tables.reading import grids, keys, names, read, refusal, score, values

CLEAN = "model,RTE,MRPC\nCafé 2,78.3,88.05\nbeta,77.6,87.2\n"
CELLS = {
    ("Café 2", "RTE"): 78.3,
    ("Café 2", "MRPC"): 88.05,
    ("beta", "RTE"): 77.6,
    ("beta", "MRPC"): 87.2,
}
SAME_TABLE = [
    ("csv", CLEAN),
    ("csv", CLEAN.encode("utf-8-sig")),
    ("csv", CLEAN.encode("utf-16")),
    ("csv", CLEAN.encode("utf-16-le")),
    ("csv", CLEAN.encode("cp1252")),
    ("csv", CLEAN.replace("\n", "\r")),
    ("csv", CLEAN.replace(",", " , ").replace("\n", "\r\n\r\n")),
    ("csv", "sep=;\n" + CLEAN.replace(",", ";").replace(".", ",")),
    ("csv", f"Results, final\n,,\n{CLEAN},,\nSource: our own runs\n"),
    ("csv", f"```csv\n{CLEAN}```\n"),
    ("tsv", CLEAN.replace(",", "\t")),
    ("text", CLEAN.replace(",", " ")),
    ("text", CLEAN.replace(",", " ").replace(".", ",")),
    ("text", CLEAN.replace(",", "\n")),
    ("markdown", "model|RTE|MRPC\n-|-|-\n[Café 2](x) | **78.3** | $88.05$\nbeta|77.6|87.2\n"),
    ("json", '{"Café 2": {"RTE": 78.3, "MRPC": 88.05}, "beta": {"RTE": 77.6, "MRPC": 87.2}}'),
    ("json", '{"RTE": {"Café 2": 78.3, "beta": 77.6}, "MRPC": {"Café 2": 88.05, "beta": 87.2}}'),
    ("json", '{"model": ["Café 2", "beta"], "RTE": [78.3, 77.6], "MRPC": [88.05, 87.2]}'),
    (
        "jsonl",
        '{"model": "Café 2", "scores": {"RTE": 78.3, "MRPC": 88.05}}\n'
        '{"model": "beta", "scores": {"MRPC": 87.2, "RTE": "77.6"}}\n',
    ),
    (
        "html",
        "<table><tr><th>model<th>RTE<th>MRPC<tr><td>Caf&eacute; 2<td>78.3<sup>2</sup>"
        '<td><math alttext="88.05"><mn>88.05</mn><annotation>88.05</annotation></math>'
        "<tr><td>beta<td>77.6<td>87.2</table>",
    ),
    (
        "latex",
        r"model & RTE & MRPC \\ \hline" "\n"
        r"Caf\'e 2~\cite{x2016} & \cellcolor{gray!20}78.3 & \phantom{0}88.05 \\[1.5mm]" "\n"
        r"\rule{0pt}{2.0ex}beta & \best{77.6} & 87.2 \\ % old & 1 & 2 \\",
    ),
]  # fmt: skip


@pytest.mark.parametrize(("name", "content"), SAME_TABLE)
def test_one_table_however_it_is_saved(name, content):
    results = read(content)
    assert (results.format, values(results)) == (name, CELLS)


def workbook(*rows, number_format="General"):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
        book.active.cell(book.active.max_row, 2).number_format = number_format
    book.save(stream)
    return stream.getvalue()


def test_xlsx():
    rows = (["Title"], [], ["model", "RTE", "MRPC"], ["Café 2", 78.3, 88.05], ["beta", 77.6, 87.2])
    assert values(read(workbook(*rows))) == CELLS
    percent = read(workbook(["model", "A"], ["x", 0.812], number_format="0.0%"))
    assert (values(percent), percent.tasks[0].scale) == ({("x", "A"): 81.2}, "percent")
    assert "cell B2: the formula" in str(refusal(workbook(["model", "A"], ["x", "=1+1"])))


def test_parquet(tmp_path):
    (tmp_path / "a.csv").write_text(CLEAN, "utf-8")
    duckdb.read_csv(str(tmp_path / "a.csv")).write_parquet(str(tmp_path / "a.parquet"))
    content = (tmp_path / "a.parquet").read_bytes()
    assert values(read(content)) == CELLS
    assert "cut-off Parquet" in str(refusal(content[:-20]))


def test_latex_macros_spans_and_captions():
    results = read(r"""
        \newcommand{\ours}{Net\xspace} \newcommand{\res}[2]{$#1_{\pm #2}$}
        \begin{table}\caption{SD over 3 seeds.}\begin{tabular}{llr@{$\pm$}lcc}
        & & \multicolumn{2}{c}{} & \multicolumn{2}{c}{SQuAD} \\ \cmidrule(lr){5-6}
        & Model & \multicolumn{2}{c}{RTE} & EM & F1 \\ \midrule
        \multirow{1}[1]{*}{\rotatebox{90}{Baselines}} & \dsviii & 70.1 & 0.2 & $-$ & 80.0 \\
        \midrule
        New & \begin{tabular}{c}\ours\\large\end{tabular} & 71.0 & 0.3
          & \res{75.5}{0.4} & {\bf 81.0}
        \end{tabular}\end{table}""")
    assert [(one.name, one.role) for one in results.candidates] == [
        ("dsviii", "baseline"),
        ("Net large", "search"),
    ]
    assert keys(results) == [("RTE", "score"), ("SQuAD", "EM"), ("SQuAD", "F1")]
    ours = [one for one in results.scores if one.candidate != "dsviii"]
    assert [(one.value, one.sd, one.bold) for one in ours] == [
        (71.0, 0.3, False), (75.5, 0.4, False), (81.0, None, True),
    ]  # fmt: skip


def test_latexml_spans_and_rowspans():
    def row(*cells):
        return (
            '<span class="ltx_tr">'
            + "".join(f'<span class="ltx_td {c}</span>' for c in cells)
            + "</span>"
        )

    rows = row('ltx_rowspan_2">Model', 'ltx_colspan_2">SQuAD') + row('">EM', '">F1')
    rows += row('">A <cite class="ltx_cite">(B, 2020)</cite>', '">80.1', 'ltx_font_bold">88.2')
    results = read(f'<html><span class="ltx_tabular">{rows}</span></html>')
    assert (names(results), keys(results)) == (["A"], [("SQuAD", "EM"), ("SQuAD", "F1")])
    assert [one.bold for one in results.scores] == [False, True]


def test_pasted_text():
    results = read(
        "Table 2: SD over 3 seeds.\nMethod RTE ARC Challenge PPL ↓\n"
        "Full [12] 78.3 ± 1.2 88.0 21.4\n"
        "Adapter 2.0† 77.6±0.9 – 22.9\n"
    )
    assert names(results) == ["Full", "Adapter 2.0"]
    assert [task.name for task in results.tasks] == ["RTE", "ARC Challenge", "PPL"]
    assert score(results, "Adapter 2.0", "RTE").sd == 0.9


def test_a_pasted_footnote_digit_is_pointed_out():
    (warning,) = read("Model RTE\na 70.1\nb 83.02\nc 71.5\nd 69.9\n").warnings
    assert "line 3 (b)" in warning


def test_aligned_text_keeps_an_empty_cell_in_place():
    text = "Method  Task one  Task two\nA b       41.5      56.8\nC                   44.5\n"
    assert values(read(text))["C", "Task two"] == 44.5


def test_several_tables_go_by_their_printed_numbers_and_one_broken_spares_the_rest():
    text = "Table 3: x\n\n|m|A|\n|-|-|\n|a|1.5|2.5|\n\nTable 5: y\n\n|m|B|\n|-|-|\n|a|3.5|\n"
    assert [grid.number for grid in grids(text)] == [3, 5]
    assert refusal(text).field == "table"
    assert values(read(text, table=5)) == {("a", "B"): 3.5}
    assert "line 5: 3 cells where the header has 2" in str(refusal(text, table=3))
    assert len(grids("model,A,B\nx,1.5,2.5\ny,1.7,2.2\n\nmodel,C,D\nx,3.5,4.5\ny,3.1,4.1\n")) == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "gamma,7", "line 4: 2 cells where the header has 3"),
        (CLEAN + "gam", "line 4: 1 cell where the header has 3"),
        (CLEAN + "gamma,70,1,80,2\n", "line 4: 5 cells where the header has 3"),
        (CLEAN + '"gamma,1,2\n', "line 4: a quotation mark is never closed"),
        ("Model A B C\nx 1.5 2.5 3.5\ny 1.5 2.5\nz 1.1 2.1 3.1\n", "line 3: the row ends in 2"),
        ("Model A B\nx 1.5 2.5\ny 1.5 2.5\nz 1.1 2O.1\n", "'2O.1' is not a number"),
        ('{"a": 1}\n{"a": 2}\n{"a"', "line 3: malformed or cut-off JSON"),
        ('{"a": 1, "a": 2}', "'a' occurs twice"),
        ("[" * 5000 + "]" * 5000, "nested too deeply"),
        ("<html><title>404 Not Found</title></html>", "titled '404 Not Found'"),
        ("<table><tr><td>a<td>b<tr><td>x<td>1.", "never ends"),
        ("\\begin{tabular}{ll} a & b \\\\ x & 1.", "never ends"),
        (r"\def\a{\a\a}\begin{tabular}{ll} \a & b \end{tabular}", "over the limit"),
        (r"\begin{tabular}{ll} a &" + "{" * 500 + r"\end{tabular}", "over the limit"),
        (bytes(range(256)) * 4, "binary data"),
        ("é,é,é\né,1,2\n".encode() + b"\xc3", "not valid UTF-8"),
        ("m,a\nJégou,1±0.1\n".encode() + b"\xe9,2\n", "line 3: not valid UTF-8"),
        (CLEAN.encode("utf-8-sig") + b"\xe9,1,2\n", "line 4: not valid UTF-8"),
    ],
)
def test_broken_files_name_place_and_cause(content, message):
    assert message in str(refusal(content))


@pytest.mark.parametrize("content", [content for _, content in SAME_TABLE[::2]])
def test_the_limit_on_cells(content, monkeypatch):
    monkeypatch.setattr(limits, "MAX_TABLE_CELLS", 5)
    assert "limit" in str(refusal(content))
