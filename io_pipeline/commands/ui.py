"""`io-pipeline ui`: both servers on loopback, ended together."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil

from io_pipeline.assets.upkeep import open_instance, tidy_up
from io_pipeline.assets.watcher import LOCATION, watch
from io_pipeline.errors import UserError
from io_pipeline.lake.files import write_text
from io_pipeline.lake.home import HOME_VARIABLE, Home
from io_pipeline.lake.lake import Lake
from io_pipeline.lake.processes import this_process
from io_pipeline.tracking.store import embedded_uri, open_client

_HOST = "127.0.0.1"
_SECONDS_TO_END = 10


def main(port: int, mlflow_port: int | None) -> None:
    lake = Lake(Home.locate())
    home = lake.home
    ports = {"Dagster": port, "MLflow": mlflow_port or urlsplit(lake.settings.tracking.ui_url).port or 5000}
    if server := lake.settings.tracking.server:
        print(f"MLflow: {server}")
        del ports["MLflow"]
    _check_ports(ports)
    # Create the databases here, as the servers' processes would race to.
    instance = open_instance(home)
    tidy_up(lake, instance)
    open_client(lake)
    environment = {
        **os.environ,
        HOME_VARIABLE: str(home.root),
        "DAGSTER_HOME": str(home.dagster),
        # Two runs at once would otherwise spend their time spinning on each other's cores.
        "OMP_WAIT_POLICY": "PASSIVE",
        # Its job runners take 3 GB, and nothing here uses them.
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
    }
    commands = {
        "Dagster": ["dagster", "dev", "--module-name", LOCATION],
        "MLflow": [
            "mlflow",
            "server",
            "--backend-store-uri",
            embedded_uri(home),
            "--workers",
            "1",
            "--no-serve-artifacts",
        ],
    }
    # A shell has its background jobs ignore SIGINT, so ask for it by name.
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        write_text(
            home.ui_file, json.dumps({"process": this_process(), "mlflow": f"http://{_HOST}:{ports.get('MLflow')}"})
        )
        stack.callback(home.ui_file.unlink, missing_ok=True)
        threading.Thread(target=watch, args=(home, instance, f"http://{_HOST}:{port}"), daemon=True).start()
        logs = {name: home.root / f"{name.lower()}-ui.log" for name in commands}
        servers = {
            name: stack.enter_context(
                _server([*command, "--host", _HOST, "--port", str(ports[name])], environment, logs[name])
            )
            for name, command in commands.items()
            if name in ports
        }
        starting = dict(ports)
        while not (ended := [name for name, server in servers.items() if server.poll() is not None]):
            for name in [name for name, number in starting.items() if _is_listening(number)]:
                print(
                    f"{name}: http://{_HOST}:{starting.pop(name)}" + ("" if starting else "\nCtrl-C ends both."),
                    flush=True,
                )
            time.sleep(0.3)
        raise UserError(f"The {ended[0]} server stopped. See {logs[ended[0]]}.")


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((_HOST, port)) == 0


def _check_ports(ports: dict[str, int]) -> None:
    options = {"Dagster": "--port", "MLflow": "--mlflow-port"}
    with ExitStack() as held:
        for name, port in ports.items():
            try:
                held.enter_context(socket.create_server((_HOST, port)))
            except (OSError, OverflowError):
                raise UserError(
                    f"Port {port} is busy or not allowed. Choose another for {name} with {options[name]}."
                ) from None


@contextmanager
def _server(command: list[str], environment: dict[str, str], log: Path) -> Iterator[subprocess.Popen[bytes]]:
    with log.open("wb") as output:
        process = subprocess.Popen(
            [sys.executable, "-m", *command], env=environment, cwd=environment["DAGSTER_HOME"],
            stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True,
        )  # fmt: skip
    try:
        yield process
    finally:
        # A second Ctrl-C must not cut the clean-up short.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        family = psutil.Process(process.pid).children(recursive=True) if process.poll() is None else []
        process.send_signal(signal.SIGINT)
        with suppress(subprocess.TimeoutExpired):
            process.wait(_SECONDS_TO_END)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        process.wait()
