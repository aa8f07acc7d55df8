"""Throwaway servers on loopback. `python -m tests.servers COMMAND...` gives it a PostgreSQL."""

import json
import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil

from tests.site import require_program, wait_for

DEPLOY = Path(__file__).parents[1] / "deploy"


class Program:
    """A process that can be killed and started again, with one log for all its lives."""

    def __init__(self, command, log, stop_signal=signal.SIGTERM, **options):
        self.command, self.log = list(map(str, command)), Path(log)
        self._stop_signal, self._options = stop_signal, options

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()

    @property
    def is_running(self):
        return self.process.poll() is None

    def start(self):
        with self.log.open("a") as log:
            self.process = psutil.Popen(self.command, stdout=log, stderr=log, **self._options)

    def stop(self):
        with suppress(psutil.NoSuchProcess):
            self.process.send_signal(self._stop_signal)
        try:
            return self.process.wait(30)
        except psutil.TimeoutExpired:
            self.process.kill()
            raise

    def wait_for(self, condition):
        def checked():
            assert self.is_running, self.log.read_text()
            return condition()

        return wait_for(checked)


def free_ports(count):
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in held]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def postgres():
    """Give the server, and the environment that leads to it."""
    debians = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    programs = Path(
        require_program("initdb", os.pathsep.join([*debians, os.environ["PATH"]]))
    ).parent
    [port], password = free_ports(1), secrets.token_hex()
    # Loading the site moves Python's temporary folder to where no other user may go.
    with tempfile.TemporaryDirectory(prefix="ocrsite-postgres-", dir="/tmp") as name:
        folder, options = Path(name), {"cwd": name}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            shutil.chown(folder, nobody.pw_uid)
            options |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        (folder / "password").write_text(password)
        making = "data -U ocrsite --auth scram-sha-256 --pwfile password -E UTF8 --no-sync"
        subprocess.run(
            [programs / "initdb", *making.split()], check=True, stdout=subprocess.DEVNULL, **options
        )
        serving = f"-D data -h 127.0.0.1 -p {port} -k {folder} -F"
        command = [programs / "postgres", *serving.split()]
        with Program(command, folder / "log", signal.SIGINT, **options) as server:
            server.wait_for(lambda: "ready to accept" in server.log.read_text())
            yield (
                server,
                {"DATABASE_URL": f"postgres://ocrsite:{password}@127.0.0.1:{port}/postgres"},
            )


@contextmanager
def redis(folder):
    [port] = free_ports(1)
    command = [require_program("redis-server"), "--bind", "127.0.0.1", "--port", port, "--save", ""]
    with Program(command, folder / "redis.log", cwd=folder) as server:
        server.wait_for(lambda: is_listening(port))
        yield server, {"REDIS_URL": f"redis://127.0.0.1:{port}"}


@contextmanager
def seaweedfs(folder):
    import boto3

    parts = [
        f"{part}.port{kind}"
        for part in ("s3", "master", "volume", "filer")
        for kind in ("", ".grpc")
    ]
    ports = dict(zip(parts, free_ports(len(parts)), strict=True))
    keys = {"AWS_ACCESS_KEY_ID": "ocrsite", "AWS_SECRET_ACCESS_KEY": secrets.token_hex()}
    command = [
        require_program("weed"),
        *f"server -s3 -ip=127.0.0.1 -dir={folder} -s3.port.iceberg=0 -volume.max=64".split(),
        *["-master.telemetry=false", "-master.volumeSizeLimitMB=256"],
        *(f"-{part}={port}" for part, port in ports.items()),
    ]
    with Program(command, folder / "s3.log", signal.SIGKILL, env=keys, cwd=folder) as server:
        server.wait_for(lambda: is_listening(ports["s3.port"]))
        url = f"http://127.0.0.1:{ports['s3.port']}"
        login = {name.lower(): value for name, value in keys.items()}
        boto3.client("s3", endpoint_url=url, **login).create_bucket(Bucket="ocrsite")
        yield (
            server,
            {"OCRSITE_S3_BUCKET": "ocrsite", "AWS_ENDPOINT_URL": url, "no_proxy": "*", **keys},
        )


@contextmanager
def caddy(folder, port, upstream_ports):
    """`deploy/Caddyfile` at https://localhost:`port`, kept to loopback and to `folder`."""
    program = require_program("caddy")
    environment = {
        "HOME": str(folder),
        "OCRSITE_PUBLIC_URL": f"https://localhost:{port}",
        "OCRSITE_UPSTREAMS": " ".join(f"127.0.0.1:{each}" for each in upstream_ports),
    }
    adapting = [program, "adapt", "--config", DEPLOY / "Caddyfile"]
    config = json.loads(subprocess.check_output(adapting, env=environment))
    [site] = config["apps"]["http"]["servers"].values()
    site |= {"listen": [f"127.0.0.1:{port}"], "automatic_https": {"disable_redirects": True}}
    config["admin"] = {"disabled": True}
    config["apps"]["pki"] = {"certificate_authorities": {"local": {"install_trust": False}}}
    (folder / "caddy.json").write_text(json.dumps(config))
    command = [program, "run", "--config", folder / "caddy.json"]
    with Program(command, folder / "caddy.log", env=environment) as server:
        server.wait_for(lambda: "certificate obtained" in server.log.read_text())
        yield server


if __name__ == "__main__":
    with postgres() as (_, database):
        status = subprocess.call(sys.argv[1:], env=os.environ | database)
    sys.exit(status)
