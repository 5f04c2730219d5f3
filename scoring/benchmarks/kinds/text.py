"""`kind=text`: a text or a label. A list in gold is alternatives."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

from scoring.benchmarks import classification
from scoring.benchmarks.custom_scorers import (
    Grading,
    Kind,
    Scorer,
    Settings,
    mean_of,
    numeric_match,
    one_metric,
    text_mean,
    text_means,
)
from scoring.benchmarks.judging import Readings, items_problem
from scoring.data import Item
from scoring.errors import Problem
from scoring.item_scores import Columns, Floats
from scoring.metric import Display, FromSums, Metric
from scoring.metrics import answer_accuracy, answer_match, bertscore, labels, rouge, tokens, translation
from scoring.metrics.answer_match import fold, read_options
from scoring.reading.answer_form import is_dropped_by_rouge

#: For `macro_f1`, where each class costs two statistics for every item.
MAX_CLASSES = 100
#: The class of an item whose gold is empty. No prediction has it, as files are read without NUL.
_NO_GOLD = "\0"

_EXACT_MATCH = text_mean("exact_match", "Exact match", answer_match.same_text, is_match=True)


def _scorers(settings: Settings) -> dict[str, Scorer]:
    match = partial(text_mean, is_match=True)
    letters = match("option_letters", "Option letters", answer_match.same_options)
    macro = Metric("macro_f1", "Macro-F1", compute=FromSums(classification.macro_f1, classification.hits))
    return {
        "exact_match": _EXACT_MATCH,
        "option_letters": replace(letters, reads=(read_options, "option letters")),
        "numeric_match": numeric_match(settings.tolerance),
        "macro_f1": one_metric(macro, _class_statistics, check_gold=_check_classes),
        "rouge": _rouge(settings),
        "bertscore": _bertscore(settings),
        "accuracy": match("accuracy", "Accuracy", answer_match.same_text),
        **_classification(settings),
        "token_f1": _token_f1(settings),
        "anls": text_mean("anls", "ANLS", answer_match.anls),
        "relaxed_accuracy": match("relaxed_accuracy", "Relaxed accuracy", answer_match.relaxed_match),
        "chrf": replace(
            _corpus("chrf", "chrF", translation.chrf_statistics, translation.chrf),
            item_metrics=("chrf",),
            settings=translation.CHRF_SETTINGS,
        ),
        "bleu": replace(
            _corpus("bleu", "BLEU", translation.bleu_statistics, translation.bleu),
            settings=translation.BLEU_SETTINGS,
        ),
        "answer_accuracy": _answer_accuracy(settings),
    }


def _classification(settings: Settings) -> dict[str, Scorer]:
    chosen = settings.positive if "positive_f1" in settings.metrics else ()
    positive = sorted(set(map(fold, chosen)))
    statistics = partial(_label_statistics, positive)

    def scorer(name: str, label: str, combine: Callable[[labels.Counts], float], **more: Any) -> Scorer:
        metric = Metric(name, label, compute=labels.from_counts(combine), **more)
        return one_metric(metric, statistics, check_gold=partial(_check_one_class, name), is_itemwise=False)

    return {
        "micro_f1": scorer("micro_f1", "Micro-F1", labels.micro_f1),
        "weighted_f1": scorer("weighted_f1", "Weighted F1", labels.weighted_f1),
        "macro_precision": scorer("macro_precision", "Macro precision", labels.macro_precision),
        "macro_recall": scorer("macro_recall", "Macro recall", labels.macro_recall),
        "positive_f1": replace(
            scorer("positive_f1", "F1 of positive labels", partial(labels.first_labels_f1, len(positive))),
            settings={"positive": ",".join(positive)},
            check_gold=partial(_check_positive, positive),
            gold_warnings=partial(_warn_of_absent, positive),
        ),
        "mcc": scorer("mcc", "MCC", labels.mcc, display=Display("fraction", 4)),
    }


def _rouge(settings: Settings) -> Scorer:
    names = {"rougeL.f1": "ROUGE-L F1", "rouge1.f1": "ROUGE-1 F1"}
    if settings.tokenizer == "unicode":
        scorer = text_means("ROUGE", partial(rouge.rouge_scores, any_script=True), names)
        return replace(scorer, as_percent=False, settings={**rouge.SETTINGS, "tokenizer": "unicode"})
    scorer = text_means("ROUGE", rouge.rouge_scores, names)
    return replace(scorer, as_percent=False, settings=rouge.SETTINGS, gold_warnings=_advise_tokenizer)


def _bertscore(settings: Settings) -> Scorer:
    model = bertscore.MODELS[settings.bertscore_model]
    score = partial(bertscore.bert_scores, model=model)
    scorer = text_means("BERTScore", score, {"bertS.f1": "BERTScore F1"}, model=True)
    return replace(scorer, as_percent=False, settings=model.settings)


def _token_f1(settings: Settings) -> Scorer:
    is_unicode = settings.tokenizer == "unicode"
    score = partial(tokens.token_f1, tokens.unicode_tokens if is_unicode else tokens.squad_tokens)
    return text_mean("token_f1", "Token F1", score, settings={"tokenizer": "unicode"} if is_unicode else {})


def _corpus(
    name: str,
    label: str,
    count: Callable[[Sequence[translation.Group]], Columns],
    combine: Callable[[Columns, Floats], Floats],
) -> Scorer:
    def statistics(grading: Grading) -> Columns:
        return grading.averaged(count([(text, *item.answers) for text, item in grading.attempts]))

    return one_metric(Metric(name, label, compute=FromSums(combine)), statistics)


def _answer_accuracy(settings: Settings) -> Scorer:
    def statistics(grading: Grading) -> Columns:
        shares = answer_accuracy.answer_accuracy(settings.benchmark, grading.gold, grading.predictions)
        return {"answer_accuracy": shares}

    label = "Answer accuracy"
    return mean_of("answer_accuracy", label, statistics, is_match=True, settings=answer_accuracy.SETTINGS)


def class_of(item: Item) -> str:
    return fold(item.answers[0]) if item.answers else ""


def _class_statistics(grading: Grading) -> Columns:
    truths = [class_of(item) for item in grading.gold.items]
    predicted = Readings.of(grading.gold, grading.predictions, lambda text, _: fold(text)).answers
    return classification.class_columns(sorted(set(truths) - {""}), truths, predicted)


def _label_statistics(positive: Sequence[str], grading: Grading) -> Columns:
    """No answer is a label like any other, so that withholding a doubtful one gains nothing."""

    @cache
    def shares(texts: tuple[str, ...]) -> dict[str, float]:
        return {label: count / len(texts) for label, count in Counter(map(fold, texts)).items()}

    truths = [(class_of(item) or _NO_GOLD,) for item in grading.gold.items]
    return labels.label_columns(truths, list(map(shares, grading.repeats)), positive)


def _check_one_class(metric: str, items: Sequence[Item]) -> Iterator[Problem]:
    several = (item for item in items if len(item.answers) > 1)
    fix = f"Leave out {metric}. If an item has several labels at once, set the option kind to set."
    return items_problem(several, f"there are several answers, where {metric} needs one class", fix)


def _check_classes(items: Sequence[Item]) -> Iterator[Problem]:
    yield from _check_one_class("macro_f1", items)
    if (count := len(set(map(class_of, items)))) > MAX_CLASSES:
        what = f"The gold has {count:,} different answers; macro-F1 takes {MAX_CLASSES} classes."
        yield Problem(what, "Leave out macro_f1.")


def _check_positive(positive: Sequence[str], items: Sequence[Item]) -> Iterator[Problem]:
    yield from _check_one_class("positive_f1", items)
    if set(map(class_of, items)).isdisjoint(positive):
        what = f"No item has a label of the option positive ({', '.join(positive)})."
        yield Problem(what, "Spell them as the gold does.")


def _warn_of_absent(positive: Sequence[str], items: Sequence[Item]) -> Iterator[str]:
    if absent := sorted(set(positive).difference(map(class_of, items))):
        yield f"Positive labels that no item has, whose F1 is always 0: {', '.join(absent)}."


def _advise_tokenizer(items: Sequence[Item]) -> Iterator[str]:
    if any(is_dropped_by_rouge(text) for item in items for text in item.answers):
        yield "For ROUGE in any script, set the option tokenizer to unicode."


def _advise_kind(items: Sequence[Item]) -> Iterator[str]:
    if any(len(item.answers) > 1 for item in items):
        yield "If a list is one answer, set the option kind to set, ranking or spans."


KIND = Kind(label="Text or a label", scorers=_scorers, match=_EXACT_MATCH, gold_warnings=_advise_kind)
