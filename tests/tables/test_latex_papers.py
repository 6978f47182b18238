import zipfile

import pytest

from bestofk.data.errors import InputError
from bestofk.data.markup import plain
from bestofk.data.pages import Span
from bestofk.ingest.papers.loading import find_papers, load_page, read_page
from tests.support import shared
from tests.tables.reading import document

ROWS = r"Model & Acc \\ Wren & 81.5 \\"


def tabular(rows=ROWS, columns="lc"):
    return rf"\begin{{tabular}}{{{columns}}}{rows}\end{{tabular}}"


def table(caption="Scores.", rows=ROWS):
    return rf"\begin{{table}}[t]\caption{{{caption}}}{tabular(rows)}\end{{table}}"


def source(body, preamble="", kind="article"):
    return f"\\documentclass{{{kind}}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}"


def page(body, preamble="", kind="article"):
    return read_page(document(source(body, preamble, kind)))


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def test_prose_is_located_and_references_read_as_printed():
    read = page(
        r"""\maketitle\begin{abstract}We present \ours. % not this
        It is 5\% better.\end{abstract}
        \section{Results}\label{sec:r}\paragraph{Setup.}
        As \cref{t:a} and Table~\ref{t:b} in \autoref{sec:r} show~\citep[p.~2]{a,b},
        \begin{table}\caption{One.\label{t:a}}"""
        + tabular()
        + r"""\end{table}
        we try $10^{-3}$.\footnote{Over 5 seeds.}
        \iffalse Dropped \ifx\a\b x\fi too. \else Kept.\fi \begin{comment}Dropped.\end{comment}
        \ifdraft Dropped.\fi

        \appendix\section{More}\begin{table}\caption{Two.}\label{t:b}"""
        + tabular()
        + r"\end{table}",
        r"\newcommand{\ours}{\textsc{Wren}\xspace}\title{\ours: a bird\thanks{Hi}}\newif\ifdraft",
    )
    assert read.title == "Wren: a bird"
    assert [(one.kind, one.section, one.text) for one in read.passages] == [
        ("abstract", "", "We present Wren. It is 5% better."),
        ("heading", "1 Results", "1 Results"),
        ("heading", "1 Results", "Setup."),
        (
            "body",
            "1 Results",
            "As Table 1 and Table 2 in Section 1 show [1, 2], we try 10^-3. Kept.",
        ),
        ("footnote", "1 Results", "Over 5 seeds."),
        ("heading", "A More", "A More"),
    ]
    assert [(one.caption, one.section, one.appendix) for one in read.grids] == [
        ("Table 1: One.", "1 Results", False),
        ("Table 2: Two.", "A More", True),
    ]


def minipage(inside):
    return rf"\begin{{minipage}}{{.5\linewidth}}{inside}\end{{minipage}}"


def subtable(caption):
    return rf"\begin{{subtable}}[t]{{3cm}}{tabular()}\caption{{{caption}}}\end{{subtable}}"


T = tabular()
RESTART = r"\appendix\setcounter{table}{0}\renewcommand{\thetable}{A\arabic{table}}"


@pytest.mark.parametrize(
    ("body", "captions"),
    [
        (table("a") + RESTART + table("b"), ["Table 1: a", "Table A1: b"]),
        (r"\appendix\counterwithin{table}{section}\section{x}\section{y}" + table("a"),
         ["Table B.1: a"]),
        (rf"\begin{{table}}{T}\caption{{a}}{T}\caption{{b}}\end{{table}}",
         ["Table 1: a", "Table 2: b"]),
        (rf"\begin{{table}}\caption{{a}}{T}{T}\caption{{b}}{T}\end{{table}}",
         ["Table 1: a", "Table 1: a", "Table 2: b"]),
        (r"\begin{table*}" + minipage(r"\caption{a}" + T) + minipage(T + r"\caption{b}")
         + r"\end{table*}", ["Table 1: a", "Table 2: b"]),
        (r"\begin{figure}" + minipage(r"\includegraphics{x}\caption{f}")
         + minipage(r"\captionof{table}{a}\resizebox{\linewidth}{!}{" + T + "}") + r"\end{figure}",
         ["Table 1: a"]),
        (rf"\begin{{wraptable}}[9]{{r}}{{4cm}}\caption[short]{{a}}{T}\end{{wraptable}}",
         ["Table 1: a"]),
        (r"\begin{table}" + subtable("x") + subtable("y") + r"\caption{a}\end{table}" + table("b"),
         ["Table 1: a (a) x", "Table 1: a (b) y", "Table 2: b"]),
        (rf"\begin{{table}}\caption{{a}}\subfloat[x]{{{T}}}\subfloat[y]{{{T}}}\end{{table}}",
         ["Table 1: a (a) x", "Table 1: a (b) y"]),
        (r"\begin{table}\caption{a}" + tabular(f"{T} & {T}") + r"\end{table}",
         ["Table 1: a", "Table 1: a"]),
        (r"\begin{table}\caption{a}\includegraphics{x}\end{table}" + table("b"),
         ["Table 1: a", "Table 2: b"]),
        (r"\begin{figure}" + minipage(r"\def\@captype{table}\caption{a}" + T)
         + r"\ttabbox{\caption{b}}{" + T + r"}\end{figure}", ["Table 1: a", "Table 2: b"]),
        (rf"\begin{{center}}{T}\end{{center}}\captionof{{table}}{{a}}", ["Table 1: a"]),
        (r"\newcommand{\later}{" + table("b") + "}" + table("a") + r"\later",
         ["Table 1: a", "Table 2: b"]),
        (r"\newenvironment{tab}[1]{\begin{table}\caption{#1}}{\end{table}}"
         rf"\begin{{tab}}{{a}}{T}\end{{tab}}", ["Table 1: a"]),
        ("\\if0\n" + table("x") + r"\fi\newcommand{\hide}[1]{}\hide{" + table("y") + "}"
         + table("a"), ["Table 1: a"]),
    ],
)  # fmt: skip
def test_tables_take_the_numbers_and_captions_that_latex_prints(body, captions):
    assert [grid.caption for grid in page(body).grids] == captions


def test_a_class_may_number_tables_in_roman():
    assert [grid.label for grid in page(table() * 4, kind="IEEEtran").grids][2:] == ["III", "IV"]


HEADED = [["Model", "QA", "QA"], ["Model", "EM", "F1"], ["Wren", "81.5", "88.0"]]
BODY = r"& EM & F1 \\ Wren & 81.5 & 88.0 \\"


@pytest.mark.parametrize(
    "body",
    [
        tabular(r"\multirow{2}*{Model} & \multicolumn{2}{c}{QA} \\ \cmidrule(lr){2-3}" + BODY),
        tabular(r"& \mc{2}{c}{QA} \\ \multirow{-2}{*}[2pt]{Model}" + BODY, "l*{2}{c}"),
        r"\begin{NiceTabular}{lcc}[hvlines]\CodeBefore\rowcolor{red}{1}\Body"
        r"\Block{2-1}{Model} & \Block{1-2}{QA} & \\" + BODY + r"\end{NiceTabular}",
        r"\begin{tblr}{colspec={lcc}}\SetCell[r=2]{l} Model & \SetCell[c=2]{c} QA & \\"
        + BODY + r"\end{tblr}",
        r"\begin{tblr}{cell{1}{1} = {r=2}{}, cell{1}{2} = {c=2}{c}} Model & QA & \\"
        + BODY + r"\end{tblr}",
        r"\begin{tabularx}{\linewidth}{XYY}\multirow{2}{*}{Model} & \multicolumn{2}{c}{QA} \\[2pt]"
        + BODY + r"\end{tabularx}",
    ],
)  # fmt: skip
def test_spans_however_they_are_written(body):
    (grid,) = page(body, r"\let\mc\multicolumn").grids
    assert grid.rows == HEADED
    assert set(grid.spans) == {Span(0, 0, 2, 1), Span(0, 1, 1, 2)}


def test_a_long_table_prints_its_header_once():
    (grid,) = page(
        r"""\begin{longtable}{lc}\caption{Long.}\\ Model & Acc \\ \endfirsthead
        \caption[]{Continued}\\ Model & Acc \\ \endhead \multicolumn{2}{r}{Over} \\ \endfoot
        \endlastfoot Wren & 81.5 \\ \end{longtable}"""
    ).grids
    assert (grid.label, grid.header_rows) == ("1", 1)
    assert grid.rows == [["Model", "Acc"], ["Wren", "81.5"]]


def test_looks_and_citations_of_cells():
    rows = r"""\toprule \makecell[l]{Model\\name} & x & {Acc} \\ \midrule
        Lark~\citep{lark} & 1 & \underline{80.1} \\ \cite{tit} & 2 & 79.2(3) \\ \cmidrule{2-3}
        \rowcolor{gray!20} Wren & 3 & \B 81.5 \\ \bottomrule"""
    preamble = r"""\newcolumntype{H}{>{\setbox0=\hbox\bgroup}c<{\egroup}@{}}
        \newrobustcmd{\B}{\fontseries{b}\selectfont}"""
    (grid,) = page(tabular(rows, "lHS[table-format=2.1]"), preamble).grids
    assert grid.rows == [
        ["Model name", "Acc"], ["Lark [1]", "80.1"], ["tit [2]", "79.2 ± 0.3"],
        ["Wren", "**81.5**"],
    ]  # fmt: skip
    assert plain(grid.rows[1][0]) == "Lark"
    assert (grid.rules, grid.underlined, grid.shaded) == ((0, 1, 3), ((1, 1),), ((3, 0), (3, 1)))


@pytest.mark.parametrize(
    ("preamble", "cell", "printed"),
    [
        (r"\def\name/{Wren}", r"\name/ large", "Wren large"),
        (r"\newacronym{wr}{WREN}{a bird}", r"\gls{wr}$^{\cite{x}}$", "WREN [1]"),
        (r"\def\h#1#2{\pgfmathsetmacro\p{#1}\cellcolor{red!\p}#2}", r"\h{20}{8.1}", "8.1"),
        (r"\def\g#1{\ifdim #1pt>0pt +#1\else #1\fi}", r"\g{2.5}/\g{-1.5}", "+2.5/-1.5"),
        ("", r"\ownrule{1pt} \rowcolor{gray}[2pt][2pt] \href{a%20b}{Wren}", "Wren"),
        ("", r"$\underset{\pm 0.3}{81.2}$", "81.2_{± 0.3}"),
    ],
)
def test_what_a_cell_prints(preamble, cell, printed):
    assert page(table(rows=f"{ROWS} {cell} & 1.5"), preamble).grids[0].rows[2] == [printed, "1.5"]


def test_an_odd_macro_or_a_missing_file_never_costs_the_paper():
    read = page(
        r"\input{gone} } \loop " + table(rows=ROWS + r"\loop & \heat{80.0} \\ {"),
        r"\def\loop{\again}\def\again{\loop\loop}"
        r"\newcommand{\heat}[1]{\pgfmathsetmacro{\x}{2*#1}\cellcolor{red!\x}#1}",
    )
    assert read.grids[0].rows[1:] == [["Wren", "81.5"], ["loop", "80.0"]]
    assert "No definition was found for 'loop'" in read.grids[0].guesses[0].message
    assert "gone is not among" in read.warnings[0] and "\\loop" in read.warnings[1]


PAPER = {
    "paper.tex": source(
        r"\tab{main}\import{parts/}{more}\subfile{parts/sub} % \input{tables/old}",
        r"\usepackage{booktabs,names}\input macros",
    ),
    "macros.tex": r"\newcommand{\tab}[1]{\input{tables/#1}}",
    "names.sty": r"\newcommand{\ours}{Wren}\def\@maketitle{" + table("layout") + "}",
    "tables/main.tex": table("a", r"Model & Acc \\ \ours & 81.5"),
    "tables/old.tex": table("old"),
    "parts/more.tex": r"\input{beside}",
    "parts/beside.tex": table("b"),
    "parts/sub.tex": source(table("c"), kind="subfiles"),
    "reply.tex": source("Thanks."),
}


def test_a_file_a_folder_and_an_archive_are_the_same_paper(tmp_path):
    folder = write(tmp_path / "paper", PAPER)
    with zipfile.ZipFile(tmp_path / "paper.zip", "w") as archive:
        for name, text in PAPER.items():
            archive.writestr(f"paper/{name}", text)
    for path in (folder, folder / "paper.tex", tmp_path / "paper.zip"):
        read, whole = load_page(str(path))
        assert [grid.caption for grid in read.grids] == ["Table 1: a", "Table 2: b", "Table 3: c"]
        assert read.grids[0].rows[1] == ["Wren", "81.5"]
        assert read_page(document(whole.content, whole.origin)) == read


def test_the_hash_covers_included_files(tmp_path):
    before = load_page(str(write(tmp_path, PAPER)))[1].source.sha256
    after = load_page(str(write(tmp_path, {"parts/beside.tex": table("new")})))[1].source.sha256
    assert before != after


@pytest.mark.parametrize(
    "readme",
    [
        {"00README.json": '{"sources": [{"filename": "final.tex", "usage": "toplevel"}]}'},
        {"00README.XXX": "draft.tex ignore\n"},
    ],
)
def test_arxivs_readme_picks_the_main_file(tmp_path, readme):
    files = {"draft.tex": source(table("old") + "word " * 99), "final.tex": source(table("new"))}
    read, _ = load_page(str(write(tmp_path, files | readme)))
    assert read.grids[0].caption == "Table 1: new"


def test_inclusions_stay_inside_the_folder_and_end(tmp_path):
    write(tmp_path, {"private.tex": table("hush")})
    body = rf"\input{{../private}}\input{{{tmp_path}/private}}\input{{link}}\input{{main}}"
    folder = write(tmp_path / "paper", {"main.tex": source(body + table("a"))})
    (folder / "link.tex").symlink_to(tmp_path / "private.tex")
    read, whole = load_page(str(folder))
    assert len(read.grids) == 1 and b"hush" not in whole.content
    doubling = {f"{at}.tex": rf"\input{{{at + 1}}}" * 2 for at in range(40)}
    write(folder, {"main.tex": source(r"\input{0}"), "40.tex": "", **doubling})
    with pytest.raises(InputError, match="over the limit"):
        load_page(str(folder))


def test_one_paper_is_told_from_many(tmp_path):
    one = write(tmp_path / "one", PAPER | {"paper.pdf": "", "figures/plot.pdf": ""})
    loose = source(r"\title{Lark}\begin{abstract}x\end{abstract}")
    write(tmp_path, {"a.pdf": "", "b.html": "", "c.tex": loose, "README.md": "", "key.csv": ""})
    assert find_papers(one) == [one]
    assert [path.name for path in find_papers(tmp_path)] == ["a.pdf", "b.html", "c.tex", "one"]


def test_a_stray_byte_in_a_comment_spares_the_rest(tmp_path):
    (tmp_path / "main.tex").write_bytes(b"% Ren\xe9\n" + source(table("Gödel")).encode())
    assert "Gödel" in str(load_page(str(tmp_path))[0].grids[0].caption)


def test_a_paper_with_no_tables_says_so():
    with pytest.raises(InputError, match="has no tables"):
        page("Only words.")


def test_a_real_paper_with_inputs_and_macros():
    read, _ = load_page(str(shared("papers/dsv3/main.tex")))
    assert [grid.label for grid in read.grids] == list("123456789")
    rows = read.grids[2].rows
    assert [plain(text) for text in rows[0][3:]] == [
        "DeepSeek-V2", "Qwen2.5", "LLaMA-3.1", "DeepSeek-V3",
    ]  # fmt: skip
    assert rows[6] == ["English", "BBH (EM)", "3-shot", "78.8", "79.8", "82.9", "**87.5**"]
