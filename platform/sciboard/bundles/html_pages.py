"""HTML pages as Markdown, which is all that the site shows."""

import re
from html.parser import HTMLParser
from urllib.parse import quote

import nh3

_BLOCK = "\n\n"
#: The Markdown before and after each element's content.
_MARKS = {
    **{f"h{level}": (f"{_BLOCK}{'#' * level} ", _BLOCK) for level in range(1, 7)},
    **dict.fromkeys(("p", "div", "blockquote", "table", "ul", "ol"), (_BLOCK, _BLOCK)),
    **dict.fromkeys(("b", "strong"), ("**", "**")),
    **dict.fromkeys(("i", "em"), ("*", "*")),
    **dict.fromkeys(("td", "th"), (" ", " |")),
    "tr": ("\n|", ""),
    "br": ("  \n", ""),
    "code": ("`", "`"),
    "pre": (f"{_BLOCK}```\n", f"\n```{_BLOCK}"),
}
_TAG = re.compile(r"<(a|br|center|div|h[1-6]|img|li|p|span|table)[\s/>]", re.IGNORECASE)


def has_html(markdown: str) -> bool:
    return bool(_TAG.search(markdown))


def as_markdown(html: str) -> str:
    # Cleaning also closes every element, as a browser would.
    clean = nh3.clean(html, tags={*_MARKS, "a", "li"}, clean_content_tags={"script", "style", "title"})
    converter = _Converter()
    converter.feed(clean)
    converter.close()
    return re.sub(r"\n{3,}", _BLOCK, "".join(converter.parts)).strip() + "\n"


class _Converter(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts = [_BLOCK]
        self._open: list[tuple[str, str]] = []
        self._heading_cells: int | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        before, after = self._marks(tag, dict(attrs).get("href"))
        self._write(before)
        if tag != "br":
            self._open.append((tag, after))
        if tag == "table":
            self._heading_cells = 0
        elif tag in {"td", "th"} and self._heading_cells is not None:
            self._heading_cells += 1

    def handle_endtag(self, tag: str) -> None:
        self._write(self._open.pop()[1])
        if tag == "tr" and self._heading_cells:
            self._write("\n|" + " --- |" * self._heading_cells)
            self._heading_cells = None

    def handle_data(self, data: str) -> None:
        if not self._within("pre"):
            data = re.sub(r"\s+", " ", data)
            data = data.lstrip() if self.parts[-1].endswith(("\n", " ")) else data
        self._write(data if self._within("pre", "code") else re.sub(r"([\\`*_\[\]<|#])", r"\\\1", data))

    def _marks(self, tag: str, link: str | None) -> tuple[str, str]:
        lists = self._within("ul", "ol")
        if self._within("pre"):
            return "\n" * (tag == "br"), ""
        if tag == "a":
            return ("[", f"]({quote(link, safe=':/?#&=%@+,;')})") if link else ("", "")
        if tag == "li":
            return "\n" + "    " * (len(lists) - 1) + ("1. " if lists[-1:] == ["ol"] else "- "), ""
        # A blank line would end the list item or the table.
        return ("", " ") if _MARKS[tag][0] == _BLOCK and self._within("li", "td", "th") else _MARKS[tag]

    def _within(self, *tags: str) -> list[str]:
        return [tag for tag, _ in self._open if tag in tags]

    def _write(self, text: str) -> None:
        if text:
            self.parts.append(text)
