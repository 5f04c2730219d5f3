import csv
import html
import io
import re
from datetime import timedelta

import pytest
from django.template.loader import render_to_string
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from markdown_it import MarkdownIt

from leaderboard.exports.latex import as_latex
from leaderboard.exports.sheet import Heading, Provenance, Sheet, SheetCell
from leaderboard.frozen.results import freeze
from sciboard.competitions.creation import create_open_competition
from sciboard.submissions.references import add_published_rows, add_reported_reference
from tests.support.builders import (
    client_of,
    gold_bytes,
    make_organizer,
    make_phase,
    make_team,
    mathvista_phase,
    send,
    send_mathvista,
    work,
)
from tests.support.printing import assert_legible, compiled, printed_text

pytestmark = pytest.mark.django_db

ASCII_NAMES = ["=1+1", "<b>", "R&D_50%", "a|b", "[x]", r"\input{x}", '*$#"--', "www.example.org"]
NAMES = [*ASCII_NAMES, "Ωμέγα", "中文", "🚀", "Çağrı Müller ą"]
TWO_COLUMN_PAPER = r"""
\documentclass[twocolumn,12pt]{article}\usepackage{booktabs,graphicx}
\begin{document}Before. \input{board} After.\end{document}
"""
ORIGIN = Provenance(competition="c", phase="p", is_sample=False, part="all", gold_version=1, signature="s")


def board_file(phase, suffix, client=None, **query):
    return (client or Client()).get(
        reverse("board_file", args=[phase.competition.slug, "test", suffix]), query
    )


def csv_rows(response):
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


def scored_phase(rights, **fields):
    phase = make_phase(gold=gold_bytes(100), **fields)
    runs = [send(phase, make_team(phase, name), right, items=100) for name, right in rights.items()]
    work()
    return phase, runs


@pytest.fixture
def typeset(tmp_path):
    def text_of(source, engine="pdflatex"):
        pdf = compiled(tmp_path, source, engine)
        assert_legible(pdf, margin=20 if source.startswith("%") else 71)
        return printed_text(pdf)

    return text_of


def test_the_published_scivqa_board_compiles_to_table_1(typeset, tmp_path):
    [phase] = create_open_competition(slug="s", title="SciVQA", benchmark_name="scivqa", golds={"test": None})
    add_published_rows(phase=phase, actor=None)
    source = board_file(phase, "tex").text
    assert r"\textbf{0.8647}" in source and r"\textbf{0.8801}" not in source
    (tmp_path / "board.tex").write_text(source)
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx}"
    assert "After" in typeset(preamble + r"\begin{document}\input{board}After\end{document}")
    text = typeset(source)
    assert "0.8049 0.8086 0.8109 0.8043 0.8080 0.8103 0.9849 0.9850 0.9849 0.8647" in text
    assert "0.8291 0.8347 0.8337 0.8285 0.8342 0.8330 0.9826 0.9822 0.9832 0.8801" in text
    assert "Borisova et al. 2025, Table 1" in text


def test_a_wide_and_long_board_fits_a_two_column_paper(typeset, tmp_path):
    phase = mathvista_phase(public_gold=True)
    add_published_rows(phase=phase, actor=None)
    address = "https://example.org" + "/proceedings/volume_12" * 9
    add_reported_reference(
        phase=phase, name="Cited", kind="baseline", values={"accuracy": 0.5}, source=address, actor=None
    )
    names = [f"Laboratory {n} of the Łódź University of Technology & Friends" for n in range(10, 46)]
    for place, name in enumerate(names):
        send_mathvista(phase, make_team(phase, name), place % 11)
    work()
    (tmp_path / "board.tex").write_text(board_file(phase, "tex").text)
    text = typeset(TWO_COLUMN_PAPER)

    assert re.match(r"Before\. After\.", text), "the tables float, and do not cut the paper's text"
    assert sorted(set(re.findall(r"Laboratory (\d+) of", text))) == [str(n) for n in range(10, 46)]
    assert text.count("https://example.org") == 1


def test_names_stay_text_in_every_format(typeset):
    phase, _ = scored_phase({name: 100 - 3 * place**2 // 4 for place, name in enumerate(NAMES)})
    assert [row["name"] for row in board_file(phase, "json").json()["rows"]] == NAMES
    assert [row["name"] for row in csv_rows(board_file(phase, "csv"))] == ["'=1+1", *NAMES[1:]]
    page = MarkdownIt().enable("table").render(board_file(phase, "md").text)
    assert [
        html.unescape(cell) for cell in re.findall('<td style="text-align:left">([^<]*)</td>', page)
    ] == NAMES
    text = typeset(board_file(phase, "tex").text)
    # The standard font draws an underscore as a rule.
    for name in [*(name.replace("_", " ") for name in ASCII_NAMES), "[U+4E2D][U+6587]", "[U+1F680]"]:
        assert name in text


def sheet_of(headings, lines, sources=()):
    return Sheet(
        provenance=ORIGIN,
        description="Said once.",
        headings=headings,
        sections=[lines],
        sources=list(sources),
        records=[],
        fields=[],
    )


def test_other_scripts_print_with_the_engine_that_the_file_names(typeset):
    names = ["Nguyễn Thị Phượng Đặng", "Команда Їжак & Ёж", "Ωμέγα", "Wałęsa_50%", "Հայաստան", "თბილისი"]
    lines = [[SheetCell(name, is_best=not at)] for at, name in enumerate(names)]
    source = as_latex(sheet_of([Heading("Система", is_text=True)], lines))
    assert source.startswith("% !TeX program = lualatex\n") and "booktabs, fontspec" in source
    assert " ".join(["Система", *names]) in typeset(source, "lualatex")
    assert "Nguyen Thi Phuong Dang Komanda" in typeset(source)
    plain = as_latex(sheet_of([Heading("System", is_text=True)], [[SheetCell("Müller α")]]))
    assert plain.startswith("% Engine: pdflatex")


def test_long_texts_wrap_and_lose_no_word(typeset, tmp_path):
    def words(row, column, count):
        return " ".join(f"r{row}c{column}w{n}" for n in range(count))

    counts = {
        (row, column): 600 if row == column == 2 else 4 * column for row in range(9) for column in range(1, 7)
    }
    lines = [
        [SheetCell("W" * 80), *(SheetCell(words(row, column, counts[row, column])) for column in range(1, 7))]
        for row in range(9)
    ]
    headings = [Heading(f"What did the team use in step {n}, and why? " * 3, is_text=True) for n in range(7)]
    (tmp_path / "board.tex").write_text(as_latex(sheet_of(headings, lines)))
    printed = re.findall(r"r\d+c\d+w\d+", typeset(TWO_COLUMN_PAPER))
    assert sorted(printed) == sorted(" ".join(words(*at, count) for at, count in counts.items()).split())


def test_what_the_pieces_of_a_table_share_is_said_once(typeset):
    lines = [
        [SheetCell(f"Team {row} (read by rules)", note=1, remark="read by rules"), *[SheetCell("100.0")] * 30]
        for row in range(60)
    ]
    text = typeset(
        as_latex(sheet_of([Heading("System", is_text=True), *[Heading("x")] * 30], lines, ["A source"]))
    )
    assert text.count("(continued)") >= 3
    assert [text.count(one) for one in ("Said once", "read by rules", "A source", "Gold version")] == [1] * 4


def test_a_long_and_wide_table_is_set_in_pieces(typeset):
    sheet = Sheet(
        provenance=ORIGIN,
        description="",
        headings=[Heading("System", is_text=True), *[Heading("x")] * 20],
        sections=[[[SheetCell(f"{row}:{column}") for column in range(21)] for row in range(100)]],
        sources=[],
        records=[],
        fields=[],
    )
    assert len(set(re.findall(r"\d+:\d+", typeset(as_latex(sheet))))) == 100 * 21


def test_many_tables_with_a_line_under_each_team_fit_the_papers_pages(typeset, tmp_path):
    sheet = Sheet(
        provenance=ORIGIN,
        description="",
        headings=[Heading("System", is_text=True)],
        sections=[[[SheetCell(f"team{row}")]] for row in range(2000)],
        sources=[],
        records=[],
        fields=[],
    )
    (tmp_path / "board.tex").write_text(as_latex(sheet))
    assert re.findall(r"team(\d+)", typeset(TWO_COLUMN_PAPER)) == [str(row) for row in range(2000)]


def test_a_file_holds_the_view_that_was_asked_for():
    phase, [run, _] = scored_phase({"Strong": 91, "Weak": 40}, public_gold=True)
    strong, weak = csv_rows(board_file(phase, "csv"))
    assert (strong["accuracy"], strong["gold_version"], strong["signature"]) == (
        "0.91",
        "1",
        phase.split.signature,
    )
    assert float(weak["interval_low"]) == pytest.approx(0.4 - 1.96 * 0.049, abs=0.011)
    assert (weak["best_rank"], weak["worst_rank"], weak["group"]) == ("2", "2", "2")
    assert [row["name"] for row in csv_rows(board_file(phase, "csv", sort="-name"))] == ["Weak", "Strong"]
    [found] = board_file(phase, "json", slice="domain:even", q="str").json()["rows"]
    assert found["accuracy"] == 46 / 50
    by_domain = board_file(phase, "json", breakdown="domain").json()["rows"][0]
    assert (by_domain["domain:even"], by_domain["domain:odd"]) == (46 / 50, 45 / 50)
    own = csv_rows(Client().get(reverse("run_file", args=[run.pk, "csv"]), {"breakdown": "domain"}))
    assert [(row["category"], row["items"], row["accuracy"]) for row in own] == [
        ("even", "50", "0.92"),
        ("odd", "50", "0.9"),
        ("All", "100", "0.91"),
    ]
    assert board_file(phase, "exe").status_code == 404


@pytest.mark.parametrize(
    ("fields", "sees_board", "sees_breakdown"),
    [
        ({}, True, False),
        ({"shown_breakdowns": ["domain"]}, True, True),
        ({"feedback": "blind"}, False, False),
    ],
)
def test_files_obey_the_policy_of_the_board(fields, sees_board, sees_breakdown):
    phase, [run] = scored_phase({"Strong": 91}, **fields)
    type(phase).objects.update(closes_at=timezone.now() - timedelta(hours=1))
    result = freeze(phase=phase, actor=None)

    def opened(client):
        responses = [
            board_file(phase, "md", client),
            client.get(reverse("result_file", args=[result.pk, "md"])),
            board_file(phase, "md", client, breakdown="domain"),
            board_file(phase, "md", client, slice="domain:odd"),
            client.get(reverse("run_file", args=[run.pk, "md"]), {"breakdown": "domain"}),
        ]
        return [response.status_code == 200 for response in responses]

    assert opened(Client()) == [sees_board] * 2 + [sees_breakdown] * 3
    assert all(opened(client_of(make_organizer(phase))))


def test_the_links_keep_the_view_but_not_the_page(rf):
    phase, [run] = scored_phase({"Strong": 91})

    def first_link(address, **context):
        page = render_to_string("leaderboard/exports/links.html", context, rf.get(address))
        return html.unescape(re.search('href="(.*?)"', page)[1])

    board = "/competitions/task/phases/test/board.csv"
    assert first_link("/?q=a&page=2", phase=phase) == f"{board}?q=a"
    assert first_link("/", phase=phase, breakdown="domain") == f"{board}?breakdown=domain"
    assert (
        first_link("/", run={"submission": run}, breakdown="domain")
        == f"/runs/{run.pk}/breakdown.csv?breakdown=domain"
    )
