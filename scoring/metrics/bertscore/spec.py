"""What defines a BERTScore here, whichever engine computes it."""

MODEL = "roberta-large"
REVISION = "722cf37b1afa9454edce342e7895e588b6ff1d59"
LAYERS = 17
WIDTH = 1024
MAX_TOKENS = 512
#: `<s>` and `</s>` can be matched but weigh nothing, wherever they occur.
WEIGHTLESS_IDS = (0, 2)

NAMES = ("bertS.f1", "bertS.precision", "bertS.recall")
SETTINGS = {
    "model": MODEL,
    "revision": REVISION,
    "layer": LAYERS,
    "idf": "no",
    "rescale": "no",
    "leading_space": "yes",
    "max_tokens": MAX_TOKENS,
}
