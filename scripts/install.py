"""Sets up .venv at the lock file's versions, with PyTorch's CPU build unless there is a GPU.

uv installs, since it fetches and unpacks side by side. It is given pip's settings, so that a mirror needs
no second configuration, and what it cannot do is left to pip. Modules are compiled when they are first used.
"""

import argparse
import ast
import fcntl
import os
import platform
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

VENV = Path(".venv")
PYTHON = VENV / "bin" / "python"
# Nobody would see a question for a password.
PIP = [str(PYTHON), "-m", "pip", "--disable-pip-version-check", "--no-input"]
#: Deleted on success, so one that is found tells of an installation that broke off.
LOG = VENV / "install.log"
CPU_INDEX = os.environ.get("TORCH_CPU_INDEX") or "https://download.pytorch.org/whl/cpu"
INTEL_MAC = """SciBoard cannot be installed on an Intel Mac, since PyTorch makes no builds for it any more.
Use a Linux machine or container. On Apple silicon, name a Python for arm64: make PYTHON=...
To submit to a site, the client is enough, and it does install here: pip install ./client"""
#: By pip's name for the setting: uv's variable, and what parts its values.
UV_VARIABLES = {
    "index-url": ("UV_INDEX_URL", " "),
    "extra-index-url": ("UV_EXTRA_INDEX_URL", " "),
    "find-links": ("UV_FIND_LINKS", ","),
    "constraint": ("UV_CONSTRAINT", " "),
    "trusted-host": ("UV_INSECURE_HOST", " "),
    "cert": ("SSL_CERT_FILE", " "),
    "client-cert": ("SSL_CLIENT_CERT", " "),
    "proxy": ("ALL_PROXY", " "),
    "keyring-provider": ("UV_KEYRING_PROVIDER", " "),
}


def install(project: str, lock: Path) -> None:
    if (platform.system(), platform.machine()) == ("Darwin", "x86_64"):
        sys.exit(INTEL_MAC)
    VENV.mkdir(exist_ok=True)
    # A second `make` waits, or it would take this one's log for that of a broken installation.
    with (VENV / "install.lock").open("w") as turn:
        fcntl.flock(turn, fcntl.LOCK_EX)
        install_alone(project, lock)


def install_alone(project: str, lock: Path) -> None:
    started, broke_off = time.monotonic(), LOG.exists()
    LOG.write_text("")
    if broke_off or not (PYTHON.exists() and PYTHON.with_name("pip").exists()):
        say(f"Making {VENV} with Python {platform.python_version()} …")
        run_or_exit([sys.executable, "-m", "venv", str(VENV)])
    pinned = ["--constraint", str(lock)]
    with ThreadPoolExecutor() as pool:
        has_uv = pool.submit(run, [*PIP, "install", *pinned, "uv"])
        settings = pip_settings(output_of([*PIP, "config", "list"]))
        wanted = [*pinned, *torch_arguments(lock, afresh=broke_off), "--editable", project]
    say(f"Installing SciBoard and {'the tools for its tests' if project != '.' else 'its libraries'} …")
    uv = [str(VENV / "bin" / "uv"), "pip", "install", "--python", str(PYTHON), "--system-certs"]
    # As pip does, take the best match of all indexes.
    uv += ["--index-strategy", "unsafe-best-match", *["--reinstall"] * broke_off]
    uv += ["--no-index"] * (settings.get("no-index", "").lower() in {"1", "true", "yes", "on"})
    if not (has_uv.result() and run([*uv, *wanted], uv_variables(settings))):
        say("uv could not do it. Trying pip, which takes a few minutes …")
        run_or_exit([*PIP, "install", "--no-compile", *["--force-reinstall"] * broke_off, *wanted])
    LOG.unlink()
    say(f"Installed in {time.monotonic() - started:.0f} s.")


def torch_arguments(lock: Path, *, afresh: bool) -> list[str]:
    """What makes an installer take the right build. Only on Linux does the default one bring CUDA."""
    [version] = re.findall(r"^torch==(\S+)", lock.read_text(), re.MULTILINE)
    is_there = any(VENV.glob(f"lib/*/site-packages/torch-{version}*.dist-info"))
    if platform.system() != "Linux" or (is_there and not afresh):
        return []
    if has_gpu():
        say("Found a GPU: taking PyTorch's CUDA build, which is several GB.")
        return []
    # Only the index's page for torch, so that no other package comes from there.
    for source in ([], ["--find-links", f"{CPU_INDEX.rstrip('/')}/torch/"]):
        offered = output_of([*PIP, "--retries=1", "--timeout=10", "index", "versions", "torch", *source])
        if f"{version}+cpu" in offered.replace(",", " ").split():
            say("Found no GPU: taking PyTorch's CPU build.")
            return [*source, f"torch=={version}+cpu"]
    say(
        f"PyTorch {version} for the CPU is neither among pip's sources nor at TORCH_CPU_INDEX.\n"
        "Taking the default build, with several GB of CUDA. To avoid that, set the variable to a mirror."
    )
    return []


def has_gpu() -> bool:
    is_hidden = os.environ.get("CUDA_VISIBLE_DEVICES") in {"", "-1"}
    return not is_hidden and bool(shutil.which("nvidia-smi")) and "GPU 0" in output_of(["nvidia-smi", "-L"])


def pip_settings(listing: str) -> dict[str, str]:
    """What `pip install` obeys, of the output of `pip config list`."""
    return {
        name: ast.literal_eval(value)
        for section in ("global", "install", ":env:")
        for name, value in re.findall(rf"^{section}\.([\w-]+)=(.+)", listing, re.MULTILINE)
    }


def uv_variables(settings: Mapping[str, str]) -> dict[str, str]:
    return {
        variable: separator.join(settings[name].split())
        for name, (variable, separator) in UV_VARIABLES.items()
        if settings.get(name)
    }


def run(command: list[str], variables: Mapping[str, str] | None = None) -> bool:
    with LOG.open("a") as log:
        environment = {**os.environ, **(variables or {})}
        done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=environment)
    return done.returncode == 0


def run_or_exit(command: list[str]) -> None:
    if not run(command):
        sys.exit(
            f"{LOG.read_text(errors='replace')}\nThe installation failed. The log above is also in {LOG}."
        )


def output_of(command: list[str]) -> str:
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True).stdout


def say(line: str) -> None:
    print(line, flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", help="'.' or '.[dev]'")
    parser.add_argument("--lock", type=Path, default=Path("requirements.lock"))
    try:
        install(**vars(parser.parse_args()))
    except KeyboardInterrupt:
        sys.exit("\nStopped. The same command starts again.")
