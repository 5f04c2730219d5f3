"""What defines a BERTScore here, whichever engine computes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from scoring.errors import ModelUnavailable

MAX_TOKENS = 512
NAMES = ("bertS.f1", "bertS.precision", "bertS.recall")


@dataclass(frozen=True, kw_only=True)
class Model:
    repository: str
    revision: str
    languages: str
    #: The layer that bert-score uses for it.
    layer: int
    architecture: Literal["bert", "roberta"]
    width: int
    #: The tokens that open and close a text. They can be matched but weigh nothing, wherever they occur.
    weightless_ids: tuple[int, int]
    #: bert-score puts a space before the text for RoBERTa's tokenizer alone, and not for XLM-R's.
    leading_space: bool = False
    #: Of its configuration, its tokenizer and its weights, in this order.
    sha256: Mapping[str, str] = field(repr=False)

    @property
    def name(self) -> str:
        return self.repository.partition("/")[2]

    @property
    def settings(self) -> dict[str, str | int]:
        """Part of the signature, and of every key in the cache."""
        return {
            "model": self.name,
            "revision": self.revision,
            "layer": self.layer,
            "idf": "no",
            "rescale": "no",
            "leading_space": "yes" if self.leading_space else "no",
            "max_tokens": MAX_TOKENS,
        }

    def spaced(self, text: str) -> str:
        return " " + text if self.leading_space else text


DEFAULT_MODEL = Model(
    repository="FacebookAI/roberta-large",
    revision="722cf37b1afa9454edce342e7895e588b6ff1d59",
    languages="English",
    layer=17,
    architecture="roberta",
    width=1024,
    weightless_ids=(0, 2),
    leading_space=True,
    sha256={
        "config.json": "82ba49810e6441735e696033ac2512ee09da555507b2917ac3865b202d592cc3",
        "tokenizer.json": "847bbeab6174d66a88898f729d52fa8d355fafe1bea101cf960dd404581df70e",
        "model.safetensors": "047c85f0b96269cd62e6f732644f067004eebd95af5b5d35965ae2528f13bf38",
    },
)
_MULTILINGUAL_BERT = Model(
    repository="google-bert/bert-base-multilingual-cased",
    revision="3f076fdb1ab68d5b2880cb87a0886f315b8146f8",
    languages="multilingual",
    layer=9,
    architecture="bert",
    width=768,
    weightless_ids=(101, 102),
    sha256={
        "config.json": "4d10c2021c6b5fbe8b70698abc6ccc6691dc28d1bae9732f7fa1087782feba7e",
        "tokenizer.json": "f4a4d5bf7301717e261fafbe26e1eb967f6ba4cb3ae0ab7a29f4642ec229f386",
        "model.safetensors": "876f584f15ebf14887dec17539c114bb99a032e96b9e72507a51c41e205337fc",
    },
)
_XLM_ROBERTA = Model(
    repository="FacebookAI/xlm-roberta-base",
    revision="e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    languages="multilingual",
    layer=9,
    architecture="roberta",
    width=768,
    weightless_ids=(0, 2),
    sha256={
        "config.json": "d66ed8cd4f2a93b358c245e50736fa389ed4f35c0bae7aad0b32abb20c62b579",
        "tokenizer.json": "a898ea75433890f6610f4e470b8ebeb0c21dce5c8dd61f892eb09eb5919d2e2c",
        "model.safetensors": "6fd4797bc397c3b8b55d6bb5740366b57e6a3ce91c04c77f22aafc0c128e6feb",
    },
)
MODELS = {model.name: model for model in (DEFAULT_MODEL, _MULTILINGUAL_BERT, _XLM_ROBERTA)}


def model_named(name: str) -> Model:
    if name not in MODELS:
        raise ModelUnavailable(f"This release has no BERTScore model {name}. It has {', '.join(MODELS)}.")
    return MODELS[name]
