"""Users' Markdown as HTML that is safe to show, with maths and with images from this site."""

from collections.abc import Sequence
from urllib.parse import unquote

import nh3
from django.utils.html import format_html
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.utils import EnvType, OptionsDict

from sciboard.web import maths


def markdown_as_html(text: str, images_url: str = "") -> str:
    """An image that is given by its name alone is looked for under `images_url`."""
    return _cleaner.clean(_parser.render(text, {"images_url": images_url, "typesetter": maths.Typesetter()}))


def _inline_formula(state: StateInline, silent: bool) -> bool:
    if not (found := maths.DOLLARS.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("formula", "math", 0).meta["found"] = found
    state.pos = found.end()
    return True


def _block_formula(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    """Taken whole, or a line of it that starts with + or - would begin a list."""
    found = maths.DOLLARS.match(state.src, state.bMarks[line] + state.tShift[line])
    if state.level or not found or not found["display"] or "\n\n" in found[0]:
        return False
    last = line + found[0].count("\n")
    if state.src[found.end() : state.eMarks[last]].strip():
        return False
    if not silent:
        state.push("formula", "math", 0).meta["found"] = found
        state.line = last + 1
    return True


def _formula(_: RendererHTML, tokens: Sequence[Token], at: int, _options: OptionsDict, env: EnvType) -> str:
    typesetter: maths.Typesetter = env["typesetter"]
    return typesetter.delimited(tokens[at].meta["found"])


def _image(html: RendererHTML, tokens: Sequence[Token], at: int, options: OptionsDict, env: EnvType) -> str:
    image = tokens[at]
    source = str(image.attrs["src"])
    if source.lower().startswith(("http:", "https:", "//")):
        # The content security policy would block it, so that no other site learns who reads the page.
        return format_html('<a href="{}">{}</a>', source, image.content or unquote(source))
    if not source.startswith(("/", "data:")):
        image.attrs["src"] = env["images_url"] + source.rpartition("/")[2]
    return html.image(tokens, at, options, env)


_parser = MarkdownIt("js-default")
_parser.inline.ruler.before("escape", "formula", _inline_formula)
_parser.block.ruler.before("fence", "formula", _block_formula, {"alt": ["paragraph"]})
_parser.add_render_rule("formula", _formula)
_parser.add_render_rule("image", _image)
_cleaner = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | maths.TAGS,
    attributes=nh3.ALLOWED_ATTRIBUTES | maths.ATTRIBUTES,
    link_rel="noopener noreferrer nofollow",
    # CSS can turn a paragraph right to left, but not bullets or columns.
    set_tag_attribute_values={tag: {"dir": "auto"} for tag in ("ul", "ol", "blockquote", "table")},
)
