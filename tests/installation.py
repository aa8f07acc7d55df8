"""A whole installation, embedded or in team mode, whose every process is within reach."""

import json
import multiprocessing
import os
import secrets
import subprocess
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from importlib import import_module

import httpx
import psutil
from websockets.sync.client import connect

from ocrsite.startup import setup_django
from tests import servers
from tests.servers import Program, free_ports
from tests.site import OCRSITE, Site, wait_for


class Inside:
    """Runs the functions of `tests.errands` in a process that has an installation's settings."""

    def __init__(self, environment):
        spawn = multiprocessing.get_context("spawn")
        self._pool = ProcessPoolExecutor(1, spawn, _settle, [environment])

    def __getattr__(self, name):
        return lambda *args, **kwargs: self._pool.submit(_errand, name, *args, **kwargs).result()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._pool.shutdown()


class Installation(Site):
    """`ocrsite serve` alone, with its data in `folder`/home."""

    def __init__(self, folder, **environment):
        super().__init__(folder / "home", **environment)
        self.folder, self.workers, self.broker = folder, [], None

    def __enter__(self):
        with ExitStack() as stack:
            self._start(stack)
            self.inside = stack.enter_context(Inside(self.environment))
            self.wait_until_healthy()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *exception):
        self._stack.close()

    @property
    def process(self):
        return self.webs[0].process

    @property
    def programs(self):
        return [*self.webs, *self.workers, *filter(None, [self.broker])]

    def wait_until_healthy(self):
        def is_healthy(port):
            with suppress(httpx.TransportError):
                return httpx.get(f"http://127.0.0.1:{port}/healthz", trust_env=False).is_success

        for web, port in zip(self.webs, self.ports, strict=True):
            web.wait_for(partial(is_healthy, port))

    def wait_until_warm(self):
        """A worker is up before its child has loaded PyTorch."""
        wait_for(lambda: [bool(each["device"]) for each in self.inside.workers()] == [True, True])

    def logs(self):
        return "".join(program.log.read_text() for program in [*self.webs, *self.workers])

    def worker_processes(self):
        """Each worker that is running, with its queue."""
        found = {}
        for process in self._descendants():
            with suppress(psutil.Error):
                if "--queue" in (command := process.cmdline()):
                    found[process] = command[command.index("--queue") + 1]
        return found

    def child_processes(self):
        """Each process that runs jobs, with its queue."""
        found = {}
        for worker, queue in self.worker_processes().items():
            with suppress(psutil.Error):
                found |= {
                    each: queue
                    for each in worker.children()
                    if "--multiprocessing-fork" in each.cmdline()
                }
        return found

    def ocrsite(self, *arguments):
        command = [*OCRSITE, *map(str, arguments)]
        return subprocess.check_output(command, env=self.environment, text=True)

    def api(self, name):
        """An HTTP client of the REST API, with a token of the user `name`."""
        headers = {"Authorization": f"Bearer {self.inside.token(name)}"}
        base_url = f"{self.url}/api/v1/"
        return httpx.Client(base_url=base_url, headers=headers, trust_env=False, timeout=300)

    def wait_until_idle(self, timeout_s=900):
        wait_for(lambda: not self.inside.jobs(status__in=["queued", "running"]), timeout_s)

    def wait_for_job(self, pk, *statuses):
        statuses = statuses or ("done", "failed", "cancelled")
        return wait_for(lambda: (job := self.inside.job(pk))["status"] in statuses and job)

    def socket_arguments(self, name, port=None):
        """What `websockets` needs to connect as the user `name`, to the team of that name."""
        origin = f"http://127.0.0.1:{port or self.port}"
        return {
            "uri": f"{origin.replace('http', 'ws')}/t/{name}/events/",
            "origin": origin,
            "additional_headers": {"Cookie": f"ocrsite_session={self.inside.session(name)}"},
            "proxy": None,
        }

    @contextmanager
    def following(self, name, pk, after=0):
        """Give a function that waits for the job's next event."""
        with connect(**self.socket_arguments(name)) as socket:
            socket.send(json.dumps({"follow": {pk: after}}))
            events = (json.loads(socket.recv(60)) for _ in iter(int, 1))
            yield (event for event in events if event["job"] == pk).__next__

    def _start(self, stack):
        self._start_webs(stack, free_ports(1))

    def _start_webs(self, stack, ports, *arguments):
        self.ports, self.port, self.url = ports, ports[0], f"http://127.0.0.1:{ports[0]}"
        self.webs = [
            self._run(stack, f"web-{port}", "serve", "--port", port, *arguments) for port in ports
        ]
        self.log = self.webs[0].log

    def _run(self, stack, name, *arguments):
        log = self.folder / f"{name}.log"
        program = Program([*OCRSITE, *arguments], log, env=self.environment, cwd=self.folder)
        return stack.enter_context(program)

    def _descendants(self):
        running = [program.process for program in [*self.webs, *self.workers] if program.is_running]
        with suppress(psutil.Error):
            return [*running, *(each for parent in running for each in parent.children())]
        return running


class TeamInstallation(Installation):
    """PostgreSQL, Redis, two web processes and a worker for each queue, all started at once.

    With `s3`, no two processes share a folder. With `proxy`, `url` leads through Caddy.
    """

    def __init__(self, folder, *, s3=False, proxy=False, **environment):
        super().__init__(folder, OCRSITE_SECRET_KEY=secrets.token_hex(), **environment)
        self._has_s3, self._has_proxy = s3, proxy

    def _start(self, stack):
        proxy_port, *ports = free_ports(3)
        self.database = self._use(stack, servers.postgres())
        self.broker = self._use(stack, servers.redis(self.folder))
        if self._has_s3:
            self._use(stack, servers.seaweedfs(self.folder))
        public_url = f"https://localhost:{proxy_port}"
        if self._has_proxy:
            stack.enter_context(servers.caddy(self.folder, proxy_port, ports))
            self.environment |= {
                "OCRSITE_PUBLIC_URL": public_url,
                "OCRSITE_HTTPS_ONLY": "true",
            }
        self._start_webs(stack, ports, "--no-workers")
        self.url = public_url if self._has_proxy else self.url
        self.workers = [
            self._run(stack, queue, "worker", "--queue", queue) for queue in ("train", "quick")
        ]

    def _use(self, stack, server):
        program, environment = stack.enter_context(server)
        self.environment |= environment
        return program

    def _run(self, stack, name, *arguments):
        apart = ["--home", self.folder / name] if self._has_s3 else []
        return super()._run(stack, name, *arguments, *apart)


MODES = {"embedded": Installation, "team": TeamInstallation}


def _settle(environment):
    os.environ.clear()
    os.environ.update(environment)
    setup_django()


def _errand(errand, /, *args, **kwargs):
    from django.db import close_old_connections

    try:
        return getattr(import_module("tests.errands"), errand)(*args, **kwargs)
    finally:
        close_old_connections()
