"""Which item a row answers: by its id, or else by a tool's number for it or by the question in its prompt."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from scoring.benchmark import Benchmark
from scoring.data import Item, sorted_ids
from scoring.errors import Problem, Refusal
from scoring.reading.findings import first_few, quote
from scoring.reading.id_field import IdChooser
from scoring.reading.questions import Questions
from scoring.reading.records import HOW_TO_CHOOSE, Record, Sample
from scoring.reading.row_search import KEY, Search
from scoring.reading.tools import Tool, details_of, prompt_of, tool_of
from scoring.reading.values import as_text

#: Stands for the id field where rows are matched by their prompts.
QUESTION = "(question)"


@dataclass(frozen=True)
class Matching:
    field: str
    #: Gives a row's id as the file has it, and the name of its repeat.
    identify: Callable[[Record], tuple[str, str]]
    tool: Tool | None


def choose_matching(
    benchmark: Benchmark, sample: Sample, search: Search, items: Iterable[Item], chosen: str
) -> Matching:
    tool = tool_of(sample.records[0])
    first_id = 0 if benchmark.numbers_rows and "0" in search.ids else 1
    if chosen == QUESTION:
        return _by_question(Questions(benchmark, items), tool)
    if chosen:
        path = sample.chosen(chosen, "id")
        return _by_number(tool, first_id) if tool and tool.owns(path) else _by_field(path, tool)
    chooser = IdChooser(benchmark, sample, search, tool)
    if found := chooser.field_with_ids():
        return _by_field(found, tool)
    if tool:
        asked = [record for record in sample.records if prompt_of(record)]
        return _checked(
            _by_number(tool, first_id), tool, asked, Questions(benchmark, items if asked else ()), search
        )
    if likeliest := chooser.likeliest_field():
        return _by_field(likeliest, None)
    raise sample.lacks(
        "id", f"Give each row its item's id, as the inputs have it, in {quote(benchmark.id_field)}"
    )


def _checked(
    numbered: Matching, tool: Tool, asked: list[Record], questions: Questions, search: Search
) -> Matching:
    """A tool's numbers follow the order of the run, so they give way to prompts that disagree with them."""
    agreements, is_any_found = [], False
    for record in asked if questions else ():
        item_id, prompt = numbered.identify(record)[0], prompt_of(record)
        found = questions.items_asked(prompt, details_of(record))
        if found and questions.rule_out(item_id, prompt):
            return _by_question(questions, tool)
        is_any_found |= bool(found)
        if len(found) == 1:
            agreements.append(found == [item_id])
    if 2 * sum(agreements) < len(agreements):
        return _by_question(questions, tool)
    if agreements or not tool.counts_from_zero:
        return numbered
    if questions and not is_any_found:
        what = f"The rows of this {tool.name} file have none of the split's ids or questions."
        fix = f"If {quote(numbered.field)} follows the split's order, {HOW_TO_CHOOSE.format('id')}."
        raise Refusal(Problem(what, f"Check that the file is for this split. {fix}"))
    search.findings.warn(
        f"The rows of this {tool.name} file were matched by position, since no id or question tells their "
        "items. If the run was shuffled, the score is wrong." + tool.advice_on_repeats
    )
    return numbered


def _by_field(path: str, tool: Tool | None) -> Matching:
    def identify(record: Record) -> tuple[str, str]:
        return as_text(record.get(path, record.fields.get(KEY))).strip(), tool.repeat(record) if tool else ""

    return Matching(path, identify, tool)


def _by_number(tool: Tool, first_id: int) -> Matching:
    return Matching(tool.number_field, lambda record: tool.numbered(record, first_id), tool)


def _by_question(questions: Questions, tool: Tool | None) -> Matching:
    def identify(record: Record) -> tuple[str, str]:
        found = questions.items_asked(prompt_of(record), details_of(record))
        if len(found) > 1:
            what = (
                "The rows have no ids and are not in the split's order, "
                f"and this row's question fits several items: {first_few(sorted_ids(found))}."
            )
            fix = "Run it again without shuffling, or add each item's id to its row."
            raise Refusal(Problem(what, fix + (tool.advice_on_repeats if tool else ""), record.place))
        return found[0] if found else "", tool.repeat(record) if tool else ""

    return Matching(QUESTION, identify, tool)
