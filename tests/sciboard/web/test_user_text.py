"""What people upload or type never runs in a browser, and never adds a header."""

import io
from html.parser import HTMLParser

import pytest

from sciboard.mail.sending import Letter, send_mail
from sciboard.submissions.intake import Upload, submit
from sciboard.web.templatetags.site import markdown
from tests.support import builders as build
from tests.support.builders import work


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "<svg onload=alert(1)>",
        "[a](javascript:alert(1))",
        "[a](JaVa&#x53;cript:alert(1))",
        "<javascript:alert(1)>",
        "[a][b]\n\n[b]: data:text/html,alert(1)",
        "![a](data:image/svg+xml,alert(1))",
        '```"><script>alert(1)</script>\n```',
    ],
)
def test_markdown_holds_no_script(text):
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, attributes))
    parser.feed(markdown(text))
    assert tags
    assert all(tag in {"p", "pre", "code"} and not attributes for tag, attributes in tags)


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("name", "saved_as"),
    [("run.html", "run.html"), ("run.svg", "run.svg"), ("a\r\nSet-Cookie: b", "a Set-Cookie: b")],
)
def test_an_upload_comes_back_only_as_a_download(name, saved_as):
    phase = build.make_phase()
    team = build.make_team(phase, "Sample team A")
    content = io.BytesIO(build.prediction_bytes(1, wrong="<script>alert(1)</script>"))
    run = submit(phase=phase, team=team, upload=Upload(content=content, file_name=name))
    answer = build.client_of(build.member_of(team)).get(f"/submissions/{run.pk}/file")
    assert b"<script>" in answer.getvalue()
    assert answer["Content-Disposition"] == f'attachment; filename="{saved_as}"'
    assert (answer["Content-Type"], answer["X-Content-Type-Options"]) == (
        "application/octet-stream",
        "nosniff",
    )


def test_a_line_break_in_a_subject_adds_no_header(db, settings, mailoutbox):
    settings.SENDS_MAIL = True
    letter = Letter("a@example.org", "A task\r\nBcc:\u2028b@example.org", "Hello")
    send_mail([letter], title="Mail", scope="", owner=None)
    work()
    message = mailoutbox[0].message()
    assert (message["Subject"], message["Bcc"]) == ("A task Bcc: b@example.org", None)
