"""Serves the phones on a thread of its own, and keeps trying while it cannot."""

import asyncio
import errno
import logging
import socket
import threading
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from fnmatch import fnmatchcase

from aiohttp import web

from eyesign.app.phone import addresses, calls, certificate, guard, log_routes, night_routes, routes
from eyesign.app.phone.addresses import Address
from eyesign.app.phone.certificate import Certificate
from eyesign.app.phone.connections import PATIENCE_S, Connections
from eyesign.app.phone.feed import Feed
from eyesign.app.phone.guard import MAX_REQUEST_BYTES
from eyesign.core.errors import EyesignError
from eyesign.core.monitor.snapshot import Notice

_ROUND_S = 2.0
_LOOKUP_S = 3.0
log = logging.getLogger(__name__)
# aiohttp would log a traceback for every malformed request.
_unheard = logging.Logger("aiohttp", logging.CRITICAL + 1)


class Server:
    """Runs the server. It is starting until it has a `fingerprint` or a `problem`."""

    def __init__(self, address: str, own: tuple[str, str], feed: Feed) -> None:
        """`own` is the user's certificate and key, or empty for one that is made here."""
        self.addresses: list[Address] = []
        """Where a phone can reach it, the best first."""
        self.fingerprint = ""
        self.problem: Notice | None = None
        self._address, self._own, self._feed = address, own, feed
        self._hosts: list[str] = []
        self._port = 0
        self._stopping = asyncio.Event()
        self._loop = asyncio.SelectorEventLoop()
        self._loop.set_exception_handler(lambda _, about: log.error("Phones: %s", about["message"]))
        self._thread = threading.Thread(target=self._run, name="phones", daemon=True)
        self._thread.start()

    def is_called(self, address: str) -> bool:
        """Return whether this is our address. Any other may be a stranger's site pointed here."""
        with suppress(EyesignError):
            # Browsers leave the usual port out.
            given = Address.parse(address if ":" in address.split("]")[-1] else f"{address}:443")
            return given.port == self._port and any(fnmatchcase(given.host, h) for h in self._hosts)
        return False

    def stop(self) -> None:
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._stopping.set)
        self._thread.join(2)

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._keep_serving())

    async def _keep_serving(self) -> None:
        while not self._stopping.is_set():
            try:
                await self._serve()
            except Exception as error:
                before, self.problem = self.problem, self._explain(error)
                if self.problem != before and not isinstance(error, EyesignError | OSError):
                    log.exception("The phones' server failed")
                await self._rest()

    async def _serve(self) -> None:
        """Serve until stopped, or until a certificate that was made here must be renewed."""
        asked, connections = Address.parse(self._address), Connections()
        with _listen(asked) as listener:
            bound = replace(asked, port=listener.getsockname()[1])
            proof, runner = self._certificate(bound), self._runner(connections)
            self._feed.authority = proof.authority
            await runner.setup()
            assert runner.server
            accept = connections.accept(listener, runner.server, proof.context)
            self._port, self._hosts, accepting = bound.port, [], asyncio.create_task(accept)
            try:
                renewed = proof.ends - timedelta(days=1)
                while not self._stopping.is_set() and (self._own[0] or datetime.now(UTC) < renewed):
                    await self._follow_network(bound, proof)
                    await self._rest()
                    if accepting.done():
                        accepting.result()
                    _check_still_ours(listener)
            finally:
                accepting.cancel()
                await asyncio.wait([accepting])
                await runner.cleanup()

    async def _follow_network(self, bound: Address, proof: Certificate) -> None:
        """Bring the hosts that are accepted, and `addresses`, up to date with the router."""
        numbers = addresses.on_networks() if bound.is_everywhere else []
        names = proof.names if self._own[0] else []
        if (hosts := [*names, *_hosts(bound, numbers)]) != self._hosts:
            self._hosts, best = hosts, [bound.host]
            if bound.is_everywhere:
                best = [*await _working([*names, addresses.local_name()], numbers), *numbers]
            self.addresses = [Address(host, bound.port) for host in dict.fromkeys(best)]
            self.fingerprint, self.problem = proof.fingerprint, None

    async def _rest(self) -> None:
        self._feed.catch_up()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._stopping.wait(), _ROUND_S)

    def _certificate(self, bound: Address) -> Certificate:
        if self._own[0]:
            return certificate.supplied(*self._own)
        hosts = [*_hosts(bound, addresses.on_networks()), addresses.local_name()]
        return certificate.homemade(hosts, datetime.now(UTC))

    def _runner(self, connections: Connections) -> web.AppRunner:
        checks = guard.Guard(self.is_called, connections, self._feed.pairing)
        application = web.Application(middlewares=[checks.check], client_max_size=MAX_REQUEST_BYTES)
        application[calls.FEED] = self._feed
        application.add_routes(routes.TABLE + log_routes.TABLE + night_routes.TABLE)
        application.on_response_prepare.append(guard.add_headers)
        return web.AppRunner(
            application,
            access_log=None,
            auto_decompress=False,
            keepalive_timeout=PATIENCE_S,
            lingering_time=0.2,
            logger=_unheard,
            max_field_size=MAX_REQUEST_BYTES,
            max_headers=64,
            max_line_size=MAX_REQUEST_BYTES,
            shutdown_timeout=0.1,
        )

    def _explain(self, error: Exception) -> Notice:
        about = {"address": self._address, "cause": getattr(error, "strerror", None) or str(error)}
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            return Notice(
                "Phones cannot connect: another program is using the port of {address}. "
                "Close it, or choose another port. Watching goes on.",
                about,
            )
        if getattr(error, "errno", None) == errno.EADDRNOTAVAIL:
            return Notice(
                "Phones cannot connect: {address} is not this computer's address. "
                "It may have changed. Watching goes on.",
                about,
            )
        return Notice("Phones cannot connect to {address}, but watching goes on. {cause}", about)


def _listen(address: Address) -> socket.socket:
    family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
    both = address.host == "::"
    listener = socket.create_server(
        (address.host, address.port), family=family, dualstack_ipv6=both
    )
    listener.setblocking(False)
    return listener


def _check_still_ours(listener: socket.socket) -> None:
    """Raise if the router has taken the address away. The socket itself shows no error."""
    host, _, *scope = listener.getsockname()
    try:
        with socket.socket(listener.family) as probe:
            probe.bind((host, 0, *scope))
    except OSError as error:
        if error.errno == errno.EADDRNOTAVAIL:
            raise


def _hosts(bound: Address, numbers: list[str]) -> list[str]:
    if bound.is_everywhere:
        return [addresses.local_name(), *numbers, *addresses.LOOPBACK]
    return list(addresses.LOOPBACK) if bound.host in addresses.LOOPBACK else [bound.host]


async def _working(names: list[str], numbers: list[str]) -> list[str]:
    """Return the names that lead here, and so will outlast a new address from the router."""
    found = []
    with suppress(TimeoutError):
        async with asyncio.timeout(_LOOKUP_S):
            for name in names if numbers else []:
                if await asyncio.to_thread(addresses.leads_here, name, numbers):
                    found.append(name)
    return found
