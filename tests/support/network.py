"""Hosts in network namespaces of the test's own, and nftables partitions between them."""

import os
import shutil
import subprocess
import sys

from tests.support.daemon import TIMEOUT_S

# Debian keeps nft off an ordinary user's PATH.
_PATH = os.environ.get("PATH", "") + ":/usr/sbin:/sbin"
_MARK = "CAMRAIL_PRIVATE_NETWORK"
_MOST_HOSTS = 16


def _feed(command, text):
    result = subprocess.run(command, input=text, text=True, capture_output=True, timeout=TIMEOUT_S,
                            env={**os.environ, "PATH": _PATH})
    assert result.returncode == 0, f"{command} failed: {result.stderr}"


def enter_private_network():
    """Starts this program again in an empty network namespace, where a `Network` can be made. Call it first.

    Returns true there, or false if the system does not allow it. The machine's own network is never changed.
    """
    if _MARK in os.environ:
        _feed(["ip", "link", "set", "lo", "up"], "")
        return True
    unshare = ["unshare", "--net", *["--map-root-user"] * (os.geteuid() != 0)]
    trial = "ip link add v1 type veth peer v2 && ip link add hub type bridge && nft add table ip t"
    try:
        _feed([*unshare, "sh", "-c", trial], "")
    except (AssertionError, FileNotFoundError):
        return False
    sys.stdout.flush()
    os.execve(shutil.which("unshare"), [*unshare, sys.executable, *sys.orig_argv[1:]],
              {**os.environ, _MARK: "1"})


def _address(number):
    return f"10.74.50.{number}"


def _mac(number):
    return f"02:00:00:00:00:{number:02x}"


def _bring_up(device, number):
    """Commands for `ip`. With fixed neighbours and no IPv6 address, nothing is broadcast."""
    return "".join([
        f"link set {device} address {_mac(number)} addrgenmode none\n",
        f"link set {device} up\naddress add {_address(number)}/24 dev {device}\n",
        *(f"neighbour add {_address(other)} lladdr {_mac(other)} dev {device} nud permanent\n"
          for other in range(1, _MOST_HOSTS + 1) if other != number)])


class Loopback:
    """Stands in for a `Host` where there are no namespaces."""

    address = "127.0.0.1"
    prefix = ()


class Host:
    """A command that starts with `prefix` runs on it."""

    def __init__(self, number):
        self.address = _address(number)
        # The namespace lasts until this process's input closes, so it cannot outlive the test.
        self._holder = subprocess.Popen(["unshare", "--net", "sh", "-c", "echo; exec cat"],
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True)
        assert self._holder.stdout.readline(), "no namespace was made"
        self.prefix = ("nsenter", f"--net=/proc/{self._holder.pid}/ns/net")
        self._link = f"host{number}"
        _feed(["ip", "-batch", "-"], f"link add {self._link} type veth peer eth0 netns {self._holder.pid}\n"
                                     f"link set {self._link} addrgenmode none master hub\n"
                                     f"link set {self._link} up\n")
        _feed([*self.prefix, "ip", "-batch", "-"], "link set lo up\n" + _bring_up("eth0", number))

    def ignore(self, hosts):
        """Drops all that comes from these hosts, and from no others."""
        rules = "".join(f"ip saddr {host.address} drop; " for host in hosts)
        _feed([*self.prefix, "nft", "-f", "-"],
              "flush ruleset\ntable ip partition { chain input { type filter hook input priority 0; "
              + rules + "}; }\n")

    def close(self):
        _feed(["ip", "link", "delete", self._link], "")
        self._holder.communicate(timeout=TIMEOUT_S)


class Network:
    """Hosts on one bridge. The test is at `address`, and no partition parts it from any of them."""

    address = _address(1)

    def __init__(self):
        assert _MARK in os.environ, "call enter_private_network() first"
        _feed(["ip", "-batch", "-"], "link add hub type bridge mcast_snooping 0\n" + _bring_up("hub", 1))
        self._ignored = {}

    def add_host(self):
        assert len(self._ignored) + 2 <= _MOST_HOSTS
        host = Host(len(self._ignored) + 2)
        self._ignored[host] = set()
        return host

    def partition(self, some, others):
        """Adds to the partitions that there are."""
        for near, far in (some, others), (others, some):
            for host in near:
                self._ignored[host].update(far)
                host.ignore(self._ignored[host])

    def heal(self):
        for host, ignored in self._ignored.items():
            if ignored:
                ignored.clear()
                host.ignore(ignored)

    def close(self):
        for host in self._ignored:
            host.close()
        _feed(["ip", "link", "delete", "hub"], "")
