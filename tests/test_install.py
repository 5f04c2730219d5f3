"""The choices of `scripts/install.py`. No test installs anything."""

import threading
from pathlib import Path

import pytest

from scripts import install

CPU_PAGE = "https://mirror.example.org/cpu/torch/"


@pytest.fixture
def machine(monkeypatch, tmp_path):
    """Linux with no GPU, in an empty clone. Gives the commands that are run, which all succeed."""
    monkeypatch.chdir(tmp_path)
    Path("lock").write_text("tomlkit==0.15.3\ntorch==2.13.0\n")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    monkeypatch.setattr("platform.system", lambda: "Linux")
    monkeypatch.setattr("shutil.which", lambda name: None)
    monkeypatch.setattr(install, "CPU_INDEX", "https://mirror.example.org/cpu/")
    monkeypatch.setattr(install, "output_of", lambda command: "")
    commands = []
    monkeypatch.setattr(install, "run", lambda command, *_: commands.append(command) or True)
    return commands


@pytest.mark.parametrize(
    ("own", "at_index", "arguments"),
    [
        ("2.14.1, 2.13.0+cpu, 2.13.0", "2.13.0+cpu", ["torch==2.13.0+cpu"]),
        ("2.13.0", "2.14.1+cpu, 2.13.0+cpu", ["--find-links", CPU_PAGE, "torch==2.13.0+cpu"]),
        ("2.13.0", "12.13.0+cpu, 2.13.0", []),
    ],
)
def test_the_cpu_build_is_sought_in_pips_sources_first(
    machine, monkeypatch, capsys, own, at_index, arguments
):
    monkeypatch.setattr(
        install,
        "output_of",
        lambda command: f"Available versions: {at_index if CPU_PAGE in command else own}",
    )
    assert install.torch_arguments(Path("lock"), afresh=False) == arguments
    assert ("several GB of CUDA" in capsys.readouterr().out) == (not arguments)


def test_a_gpu_gets_the_default_build_unless_it_is_hidden(machine, monkeypatch):
    monkeypatch.setattr("shutil.which", lambda name: name)
    monkeypatch.setattr(install, "output_of", lambda command: "GPU 0: NVIDIA H100 (UUID: GPU-1) 2.13.0+cpu")
    assert install.torch_arguments(Path("lock"), afresh=False) == []
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert install.torch_arguments(Path("lock"), afresh=False) == ["torch==2.13.0+cpu"]


def test_an_intel_mac_is_told_before_anything_is_made(machine, monkeypatch):
    monkeypatch.setattr("platform.system", lambda: "Darwin")
    monkeypatch.setattr("platform.machine", lambda: "x86_64")
    with pytest.raises(SystemExit, match="Intel Mac"):
        install.install(".", Path("lock"))
    assert (machine, Path(".venv").exists()) == ([], False)


def test_a_failure_shows_pips_log_and_the_next_attempt_trusts_nothing(machine, monkeypatch):
    def refuse(command, *_):
        install.LOG.write_text(f"{Path(command[0]).name}: no space left")
        return "--editable" not in command

    with monkeypatch.context() as broken, pytest.raises(SystemExit, match="python: no space left"):
        broken.setattr(install, "run", refuse)
        install.install(".", Path("lock"))
    install.install(".", Path("lock"))
    assert "--reinstall" in machine[-1]
    install.install(".", Path("lock"))
    assert "--reinstall" not in machine[-1]


def test_a_second_installation_waits_for_the_first(machine, monkeypatch):
    second = threading.Thread(target=install.install, args=(".[dev]", Path("lock")))

    def run(command, *_):
        if command[-1] == ".":
            second.start()
            second.join(0.3)
        machine.append(command)
        return True

    monkeypatch.setattr(install, "run", run)
    install.install(".", Path("lock"))
    second.join()
    installs = [command for command in machine if "--editable" in command]
    assert [(one[-1], "--reinstall" in one) for one in installs] == [(".", False), (".[dev]", False)]


def test_uv_is_sent_where_pip_would_go():
    listing = r""":env:.index-url='https://me:secret@mirror.example.org/simple'
download.cert='/unused.pem'
global.find-links='\n/a\n/b'
global.index-url='https://overruled.example.org'
global.proxy='http://overruled:1'
install.proxy='http://proxy:3128'
"""
    assert install.uv_variables(install.pip_settings(listing)) == {
        "UV_INDEX_URL": "https://me:secret@mirror.example.org/simple",
        "UV_FIND_LINKS": "/a,/b",
        "ALL_PROXY": "http://proxy:3128",
    }
