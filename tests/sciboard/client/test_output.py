import subprocess
import sys

import pytest

from sciboard.client.output import print_board
from scoring import Display
from tests.needs import ROOT

PROBE = """
import sys
sys.path.insert(0, "platform")
from sciboard.cli import main
main(sys.argv[1:], standalone_mode=False)
print("Loaded:", *{"django", "numpy", "scoring", "torch"} & sys.modules.keys())
"""


@pytest.mark.parametrize("command", [[], ["submit"], ["leaderboard"]])
def test_the_client_loads_nothing_slow(command):
    printed = subprocess.check_output([sys.executable, "-c", PROBE, *command, "--help"], cwd=ROOT, text=True)
    assert printed.startswith("Usage:")
    assert printed.endswith("Loaded:\n")


def test_a_name_cannot_steer_the_terminal(capsys):
    row = {"name": "\x1b[2J[red]A\nB\x9b", "kind": "human", "rank": None, "contrastive": False}
    row |= {"metrics": {"f1": 0.80346}, "interval": [0.79, 0.81]}
    print_board({"rows": [row]}, {"title": "Test\x07", "as_percent": False}, ["f1"])

    printed = capsys.readouterr().out
    assert printed.replace("\n", "").isprintable()
    assert r"\x1b[2J[red]A B\x9b (human) 0.8035 0.7900 to 0.8100" in " ".join(printed.split())


@pytest.mark.parametrize(
    ("as_percent", "display"), [(True, Display("percent", 1)), (False, Display("fraction", 4))]
)
def test_the_client_rounds_as_the_site_does(capsys, as_percent, display):
    values = {"a": 0.8425, "b": 0.80345, "c": 0.8435 - 0.843, "d": -1e-9, "e": 1}
    row = {"name": "A", "kind": "team", "rank": 1, "contrastive": False, "metrics": values, "interval": None}
    print_board({"rows": [row]}, {"title": "Test", "as_percent": as_percent}, list(values))
    assert " ".join(map(display.format, values.values())) in " ".join(capsys.readouterr().out.split())
