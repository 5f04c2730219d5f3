import re
from xml.etree import ElementTree

import pytest

from sciboard.web.templatetags.site import markdown, maths


@pytest.mark.parametrize("render", [maths, markdown])
@pytest.mark.parametrize(
    "text",
    [
        "$5 and $10",
        "From $5-$10, or $1,525.00",
        "5$/kg and 10$/kg",
        "Cost ($) and price ($)",
        "Is $5 in US$ enough? (Unit: $)",
        "Is the $A node below?",
        r"$\nocommand{x}$",
        r"$\def\a{\a\a}\a$",
        "$" + "x" * 2001 + "$",
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else None,
)
def test_money_and_faulty_tex_stay_text(render, text):
    assert re.sub("</?p>", "", render(text)).strip() == text


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("Find $x^2$.", "Find <math><msup><mi>x</mi><mn>2</mn></msup></math>."),
        (r"Find \(x\).", "Find <math><mi>x</mi></math>."),
        (r"\frac { 3 } { 5 }", "<mfrac><mn>3</mn><mn>5</mn></mfrac>"),
        (r"area 18$\pi$", "18<math><mi>π</mi></math>"),
        ("$m∠1 = 123$", "∠"),
        ("$x = 50% + 7$", "<mn>7</mn>"),
        ("Given\r\n$$\r\nx\r\n$$", 'Given<br><math display="block">'),
        (r"$\begin{array}{r}1\end{array}$", '<mtd class="right">'),
    ],
)
def test_tex_in_a_question_is_maths(text, part):
    assert part in maths(text)


def test_markdown_leaves_formulas_whole_and_code_alone():
    html = markdown("$a*b$ and $c*d$, `$x$`, \\[1\\]\n$$\na\n+ b\n$$")
    assert html.count("<math") == 3
    assert "<code>$x$</code>, [1]" in html
    assert "<em>" not in html
    assert "<li>" not in html


@pytest.mark.parametrize("render", [maths, markdown])
def test_a_formula_holds_no_markup_style_or_huge_space(render):
    html = render(r"<i> $\text{<script>}\color{red}x\hspace{9999em}$ $\bad<b>$").replace("&nbsp;", " ")
    elements = list(ElementTree.fromstring(f"<div>{html}</div>").iter())
    assert {one.tag for one in elements} - {"div", "p"} == {"math", "mtext", "mrow", "mi", "mspace"}
    assert not any(one.attrib for one in elements)


def test_one_text_converts_only_so_much():
    html = maths(f"${'x' * 2000}$ " * 12)
    assert (html.count("<math>"), html.count("$")) == (10, 4)


def test_images_come_from_this_site_only():
    html = markdown("![Plot](figures/plot.png) ![Far](https://example.org/far.png)", "/own/")
    assert '<img src="/own/plot.png" alt="Plot">' in html
    assert html.count("<img") == 1
    assert '<a href="https://example.org/far.png"' in html
