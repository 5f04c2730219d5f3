"""HTML pages as Markdown, which is all that the site shows."""

import re
from urllib.parse import quote

import nh3
from markdownify import markdownify

from sciboard.errors import Declined

_CONVERTED_TAGS = {
    *(f"h{level}" for level in range(1, 7)),
    *("p", "div", "blockquote", "pre", "br", "ul", "ol", "li", "table", "tr", "th", "td"),
    *("a", "b", "strong", "i", "em", "code"),
}
_TAG = re.compile(r"<(a|br|center|div|h[1-6]|img|li|p|span|table)[\s/>]", re.IGNORECASE)


def has_html(markdown: str) -> bool:
    return bool(_TAG.search(markdown))


def as_markdown(html: str) -> str:
    # Cleaning also closes every element, as a browser would.
    clean = nh3.clean(
        html,
        tags=_CONVERTED_TAGS,
        clean_content_tags={"script", "style", "title"},
        # A space or a parenthesis would end a Markdown link.
        attribute_filter=lambda _, name, value: quote(value, safe=":/?#&=%@+,;") if name == "href" else None,
    )
    try:
        markdown = markdownify(
            clean, heading_style="atx", escape_misc=True, autolinks=False, table_infer_header=True
        )
    except RecursionError:
        raise Declined("The page's HTML is nested too deeply. Check that its tags are closed.") from None
    return markdown.strip() + "\n"
