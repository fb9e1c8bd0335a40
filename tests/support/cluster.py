"""Real etcd members and real nodes, on loopback or each in a network namespace of its own."""

import http.client
import json
import os
import random
import re
import select
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from tests.support.daemon import BUILD, TIMEOUT_S, run
from tests.support.network import Loopback, Network

DOORS = "tcp", "grpc", "http"
# What a call raises when no answer comes.
NO_ANSWER = OSError, http.client.HTTPException
_ports_given = set()


class Refused(Exception):
    """An answer that is an error."""

    def __init__(self, status, error):
        self.status, self.reason, self.message = status, error.get("reason", ""), error.get("message", "")
        super().__init__(f"{status} {self.reason}: {self.message}")


def await_true(predicate, timeout_s=TIMEOUT_S):
    """Returns what `predicate()` gives once that is true. A refusal, or no answer, counts as false."""
    deadline = time.monotonic() + timeout_s
    while True:
        failure = None
        try:
            if result := predicate():
                return result
        except (Refused, *NO_ANSWER) as error:
            failure = error
        if time.monotonic() > deadline:
            raise AssertionError("it never came true") from failure
        time.sleep(0.02)


def free_ports(count):
    """In a row, and below those that the kernel hands out, so they stay free while their process is down."""
    while True:
        first = random.SystemRandom().randrange(10_000, 32_000)
        ports = range(first, first + count)
        try:
            for port in ports:
                with socket.socket() as probe:
                    probe.bind(("127.0.0.1", port))
        except OSError:
            continue
        if _ports_given.isdisjoint(ports):
            _ports_given.update(ports)
            return ports


def fetch(address, method, path, body=None, token=None, timeout_s=TIMEOUT_S):
    """The body of the answer. Raises `Refused`, or one of `NO_ANSWER`."""
    with closing(http.client.HTTPConnection(address, timeout=timeout_s)) as connection:
        connection.request(method, path, body, {"Authorization": f"Bearer {token}"} if token else {})
        response = connection.getresponse()
        answer = response.read()
    if response.status >= 300:
        error = json.loads(answer) if answer.startswith(b"{") else {"message": answer.decode()}
        raise Refused(response.status, error)
    return answer


class Member:
    """A process that keeps its data, its ports and its log through restarts."""

    def __init__(self, name, folder, host, data=None):
        self.name, self.host, self.data = name, host, Path(data or folder / name)
        self.log_file = folder / f"{name}.log"
        self.process = None
        self.paused = False

    def __repr__(self):
        return self.name

    @property
    def pid(self):
        return self.process.pid

    @property
    def running(self):
        return self.process is not None and self.process.poll() is None

    def log(self):
        return self.log_file.read_text(errors="replace") if self.log_file.exists() else ""

    def stop(self):
        """SIGTERM. Returns the exit status."""
        self.process.terminate()
        self.resume()
        self.process.communicate(timeout=TIMEOUT_S)
        return self.process.returncode

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()
            self.process.stdout.close()
        self.paused = False

    def pause(self):
        self.process.send_signal(signal.SIGSTOP)
        self.paused = True

    def resume(self):
        self.process.send_signal(signal.SIGCONT)
        self.paused = False

    def cpu_s(self):
        """Of all its threads, from the process's own CPU clock, which is finer than /proc's ticks."""
        return time.clock_gettime(~self.pid << 3 | 2)

    def memory_bytes(self):
        return int(Path(f"/proc/{self.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")

    def _launch(self, *command):
        assert not self.running, f"{self} is running"
        self.kill()
        with self.log_file.open("a") as log:
            self.process = subprocess.Popen([*self.host.prefix, *command], stdin=subprocess.DEVNULL,
                                            stdout=subprocess.PIPE, stderr=log)


class Etcd(Member):
    def __init__(self, name, folder, host):
        super().__init__(name, folder, host)
        self.address, self.peer_address = (f"{host.address}:{port}" for port in free_ports(2))
        self.arguments = []

    def url(self):
        return f"http://{self.address}"

    def start(self, *more_arguments):
        """Does not wait, as a member serves only once it has a quorum: see `Cluster.await_etcd`."""
        peer = f"http://{self.peer_address}"
        # etcd 3.4 calls ARM experimental, and starts there only if told to.
        self._launch("env", "ETCD_UNSUPPORTED_ARCH=arm64", "etcd", "--logger=zap", f"--name={self.name}",
                     f"--data-dir={self.data}", f"--listen-client-urls={self.url()}",
                     f"--advertise-client-urls={self.url()}", f"--listen-peer-urls={peer}",
                     f"--initial-advertise-peer-urls={peer}", *self.arguments, *more_arguments)

    def stop(self):
        """With no quorum, etcd may wait for its clients for ever."""
        self.process.terminate()
        self.resume()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(5)
        self.kill()

    def call(self, path, /, timeout_s=TIMEOUT_S, **fields):
        """Through its JSON gateway, such as "kv/range". Keys and values are in base64."""
        return json.loads(fetch(self.address, "POST", f"/v3/{path}", json.dumps(fields), None, timeout_s))

    def metrics(self):
        """Each series, with its labels, and its value."""
        text = fetch(self.address, "GET", "/metrics").decode()
        return {name: float(value) for name, value in re.findall(r"^(\w.*) (\S+)$", text, re.MULTILINE)}


class Node(Member):
    """`addresses` is as for a `Daemon`. Set `token` if calls need one."""

    def __init__(self, name, folder, host, cluster_url, arguments, data):
        super().__init__(name, folder, host, data)
        self.cluster_url, self.arguments, self.token = cluster_url, list(arguments), None
        self._ports = dict(zip(DOORS, free_ports(len(DOORS))))
        self.addresses = {door: f"{host.address}:{port}" for door, port in self._ports.items()}

    def url(self, door):
        scheme = {"tcp": "tls", "grpc": "grpcs", "http": "https"}[door] if self.addresses.get("tls") else door
        return f"{scheme}://{self.addresses[door]}"

    def command(self, *more_arguments):
        """What `start` runs."""
        listen = [f"--listen={self.host.address}", "--insecure"] if self.host.prefix else []
        return [BUILD / "camrail", "serve", f"--cluster={self.cluster_url}", f"--node={self.name}",
                f"--data={self.data}", *(f"--{door}-port={port}" for door, port in self._ports.items()),
                *listen, *self.arguments, *more_arguments]

    def start(self, *more_arguments, wait=True):
        self._launch(*self.command(*more_arguments))
        if wait:
            self.await_ready()

    def await_ready(self):
        ready, _, _ = select.select([self.process.stdout], [], [], TIMEOUT_S)
        if not ready or not (line := self.process.stdout.readline()):
            self.kill()
            raise AssertionError(f"{self} did not start:\n{self.log()[-2000:]}")
        self.addresses = json.loads(line)

    def stop(self):
        """SIGTERM, which must end it cleanly."""
        status = super().stop()
        assert status == 0, f"{self} ended with status {status}:\n{self.log()[-2000:]}"

    def fetch(self, method, path, body=None, timeout_s=TIMEOUT_S):
        return fetch(self.addresses["http"], method, path, body, self.token, timeout_s)

    def call(self, request, /, timeout_s=TIMEOUT_S, **fields):
        """Any request, as JSON over plain HTTP. Raises `Refused`, or one of `NO_ANSWER`."""
        return json.loads(self.fetch("POST", f"/v1/calls/{request}", json.dumps(fields), timeout_s))

    def camrail(self, command, *arguments):
        """Runs a command against this node, and returns its standard output. It must succeed."""
        result = run(BUILD / "camrail", *command.split(), "--server", self.url("tcp"), *arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout


class Cluster:
    """For the span of a `with`, which begins once there is a leader, and ends by stopping every process.

    Leaving checks that each node that was left running stops cleanly. A failure prints the ends of the logs.
    `namespaces` allows `partition`, and needs `enter_private_network`. The test is at `own_address`.
    """

    def __init__(self, nodes=3, etcd=1, node_arguments=(), etcd_arguments=(), namespaces=False, token=None):
        self._counts, self._namespaces, self._token = (nodes, etcd), namespaces, token
        self._node_arguments, self._etcd_arguments = node_arguments, etcd_arguments
        self.nodes, self.etcd = [], []
        self.own_address = Network.address if namespaces else Loopback.address

    def __enter__(self):
        with ExitStack() as stack:
            self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="camrail-cluster-")))
            self._network = stack.enter_context(closing(Network())) if self._namespaces else None
            stack.callback(self._kill_all)
            stack.push(self._finish)
            self._start(*self._counts)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *failure):
        return self._stack.__exit__(*failure)

    def add_node(self, name, *arguments, data=None, start=True):
        node = Node(name, self.folder, self._new_host(), self.url, [*self._node_arguments, *arguments], data)
        node.token = self._token
        self.nodes.append(node)
        if start:
            node.start()
        return node

    def awake(self):
        """The nodes that run and are not paused."""
        return [node for node in self.nodes if node.running and not node.paused]

    def await_leader(self, among=None):
        """The node that all that are awake, or all of `among`, name as the leader. It is one of them."""
        def agreed():
            nodes = among or self.awake()
            names = {node.call("get_cluster").get("leader") for node in nodes}
            return next((node for node in nodes if names == {node.name}), None)
        return await_true(agreed)

    def await_etcd(self):
        """Until each member that is awake can read with a quorum."""
        for member in self.etcd:
            if member.running and not member.paused:
                await_true(lambda: member.call("kv/range", timeout_s=1, key="AA=="))

    def partition(self, some, others=None):
        """Parts these nodes and etcd members from `others`, or from all the rest, until `heal`."""
        others = others or [member for member in self.nodes + self.etcd if member not in some]
        self._network.partition([member.host for member in some], [member.host for member in others])

    def heal(self):
        self._network.heal()

    def print_logs(self, lines=30):
        for node in self.nodes:
            print(f"--- {node}", *node.log().splitlines()[-lines:], sep="\n", file=sys.stderr)

    def _new_host(self):
        return self._network.add_host() if self._network else Loopback

    def _start(self, nodes, etcd):
        self.etcd = [Etcd(f"etcd{number}", self.folder, self._new_host()) for number in range(1, etcd + 1)]
        self.url = f"etcd://{','.join(member.address for member in self.etcd)}/show"
        peers = ",".join(f"{member}=http://{member.peer_address}" for member in self.etcd)
        for member in self.etcd:
            member.arguments = [f"--initial-cluster={peers}", *self._etcd_arguments]
            member.start()
        self.await_etcd()
        for number in range(1, nodes + 1):
            self.add_node(f"node{number}")
        if nodes:
            self.await_leader()

    def _finish(self, kind, *_):
        if kind is None:
            for node in self.nodes:
                # `returncode` is set only once somebody has seen it end.
                if node.process and node.process.returncode is None:
                    node.stop()
        elif issubclass(kind, Exception):
            self.print_logs()

    def _kill_all(self):
        for member in self.nodes + self.etcd:
            member.kill()
