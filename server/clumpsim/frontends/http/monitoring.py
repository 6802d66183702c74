"""/healthz and /metrics."""

import asyncio
from collections.abc import Iterator
from http import HTTPStatus

from prometheus_client import CollectorRegistry, Histogram, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.exposition import generate_latest
from websockets.asyncio.server import ServerConnection
from websockets.http11 import Request, Response

from clumpsim.frontends.auth import Auth
from clumpsim.frontends.websocket.connection import Clients
from clumpsim.host.hosting import Host
from clumpsim.host.rate_limit import RateLimit
from clumpsim_client.wire import Message

STUCK_SECONDS = 60.0
_SCRAPES_PER_SECOND_MAX, _SCRAPE_SHARE = 20, 0.1
_TICK_BUCKETS = (0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1)


class Monitor:
    def __init__(self, host: Host, auth: Auth, clients: Clients) -> None:
        self._host, self._auth, self._clients = host, auth, clients
        self._registry = registry = CollectorRegistry()
        self._status: Message = {}
        self._scraping, self._rate_limit = (
            asyncio.Lock(),
            RateLimit(_SCRAPES_PER_SECOND_MAX, _SCRAPE_SHARE),
        )
        ticks = Histogram(
            "clumpsim_tick_seconds", "The time of a tick", buckets=_TICK_BUCKETS, registry=registry
        )
        host.simulation.pacer.on_tick = ticks.observe
        ProcessCollector(registry=registry)
        registry.register(self)

    def health(self, connection: ServerConnection) -> Response:
        """It needs no token, so it tells nothing of the world."""
        recorder = self._host.simulation.recorder
        if recorder and recorder.failure:
            return connection.respond(HTTPStatus.SERVICE_UNAVAILABLE, "cannot record the run\n")
        if self._host.engine.busy_seconds > STUCK_SECONDS:
            return connection.respond(HTTPStatus.SERVICE_UNAVAILABLE, "the engine is stuck\n")
        return connection.respond(HTTPStatus.OK, "ok\n")

    async def metrics(self, connection: ServerConnection, request: Request) -> Response:
        host = self._host
        if not self._auth.may_watch(_bearer(request)):
            advice = "Send a token of this server as: Authorization: Bearer TOKEN\n"
            response = connection.respond(HTTPStatus.UNAUTHORIZED, advice)
            response.headers["WWW-Authenticate"] = "Bearer"
            return response
        async with self._scraping:
            started = await self._rate_limit.wait()
            self._status, seconds = await host.engine.timed(host.simulation.status)
            self._rate_limit.charge(started, seconds)
        response = connection.respond(HTTPStatus.OK, generate_latest(self._registry).decode())
        del response.headers["Content-Type"]
        response.headers["Content-Type"] = "text/plain; version=0.0.4; charset=utf-8"
        return response

    def collect(self) -> Iterator[Metric]:
        status, recorder = self._status, self._host.simulation.recorder
        for name, meaning, value in (
            ("tick", "The world's tick", status["tick"]),
            ("ticks_per_second", "The measured pace", status["pace"]["tps"]),
            ("entities", "Item entities", status["entities"]),
            ("entities_awake", "Item entities that are not at rest", status["awake"]),
            ("items", "Items on the ground", status["items"]),
            ("clients", "Connected clients", len(self._clients.joined)),
            (
                "recording",
                "1 if the run's file is being written",
                recorder and not recorder.failure,
            ),
        ):
            yield GaugeMetricFamily(f"clumpsim_{name}", meaning, value or 0)
        overruns = status["pace"]["overruns"]
        yield CounterMetricFamily("clumpsim_overruns", "Ticks too long for the rate", overruns)
        yield CounterMetricFamily("clumpsim_merges", "Merges", status["merges"])
        commands = CounterMetricFamily("clumpsim_commands", "Commands", labels=["outcome"])
        for outcome, count in self._host.outcomes.items():
            commands.add_metric([outcome], count)
        yield commands
        ledger = GaugeMetricFamily("clumpsim_ledger_items", "The ledger", labels=["column"])
        for column, items in status["ledger"].items():
            ledger.add_metric([column], items)
        yield ledger


def _bearer(request: Request) -> str | None:
    scheme, _, token = " ".join(request.headers.get_all("Authorization")).partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None
