"""Runs a simulation in real time, and shares the engine thread among ticks, commands and views."""

import asyncio
import logging
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from time import perf_counter
from typing import Any

from clumpsim import commands
from clumpsim.core.errors import InputError
from clumpsim.host.places.search import PlaceSearch
from clumpsim.host.rate_limit import RateLimit
from clumpsim.host.simulation import Simulation, describe_fault
from clumpsim.host.views.observer import Observer
from clumpsim.host.views.stream import Stream
from clumpsim.host.walks import ClientWalks, stop_players
from clumpsim.host.worker import Result, Worker
from clumpsim.recording.recorder import Receipt
from clumpsim.scenario import Scenario
from clumpsim_client.wire import CommandReply

STOP_SECONDS = 3.0  # how long a stop waits for the tick or command under way
# How long these `tick` commands wait for a busy engine before they are answered without it.
PACE_TIMEOUT_SECONDS = {"query": 1.0, "freeze": 10.0}
_COMMAND_SHARE = 0.25  # waiting commands get at least this much of the time that ticks took
_COMMAND_POLLS = 5

log = logging.getLogger(__name__)

Answer = asyncio.Future[CommandReply]


@asynccontextmanager
async def hosting(start: Scenario | Simulation) -> AsyncIterator["Host"]:
    """Runs a world for as long as the block lasts. A fault that spoils the world ends the block."""
    with Worker("engine") as engine:
        simulation = start if isinstance(start, Simulation) else await engine.run(Simulation, start)
        async with asyncio.TaskGroup() as tasks:
            host = Host(simulation, engine, tasks)
            try:
                yield host
            finally:
                await host.stop()


class Host:
    def __init__(self, simulation: Simulation, engine: Worker, tasks: asyncio.TaskGroup) -> None:
        self.simulation = simulation
        self.engine = engine
        self.observer = Observer(simulation)
        self.stream = Stream(simulation, self.observer, engine)
        self.places = PlaceSearch(simulation, engine)
        self.outcomes: Counter[str] = Counter()  # of commands: ok or refused
        self.walks = ClientWalks()
        self._stopping = False
        self._wake_clock = asyncio.Event()
        self._commanding = asyncio.Lock()
        self._commands_waiting = 0
        self._last_command_at = 0.0
        self._awaiting_ticks: list[tuple[commands.Command, CommandReply, Answer]] = []
        self._overdue: set[asyncio.Task[Answer]] = set()
        self._loops = [tasks.create_task(job) for job in (self._keep_time(), self.stream.run())]

    async def submit(
        self, line: str, rate_limit: RateLimit | None = None, client: object = None
    ) -> Answer:
        """Runs a command between two ticks. Its reply is ready once that is durable.

        Commands reach the engine one at a time, so clients take turns with each other.
        `client` stands for the sender, whose leaving ends a walk `while_connected`.
        """
        if self._stopping:
            await asyncio.sleep(0)  # a long backlog must not hold up the stop
            return self._refuse("the server is stopping")
        started = await rate_limit.wait() if rate_limit else 0.0
        spent: list[float] = []
        self._commands_waiting += 1
        try:
            command = await asyncio.to_thread(_timed, spent, commands.parse, line)
            if command.pace and command.pace.action in PACE_TIMEOUT_SECONDS:
                return await self._execute_soon(command, command.pace.action, spent)
            return await self._execute(command, spent, client)
        except InputError as error:
            return self._refuse(str(error))
        except Exception as error:  # the simulation deals with those that may change the world
            log.exception("A command failed")
            return self._refuse(describe_fault(error))
        finally:
            self._commands_waiting -= 1
            self._last_command_at = perf_counter()
            if rate_limit:
                rate_limit.charge(started, sum(spent))

    async def end_walks(self, client: object) -> None:
        """Stops the players that walk only while this client is connected."""
        if not self.walks.of(client):
            return
        async with self._commanding:
            if not self._stopping:  # or else resuming the run stops them
                await self.engine.run(stop_players, self.simulation, self.walks.take_from(client))
        self.stream.notify()
        self._wake_clock.set()

    async def stop(self) -> None:
        """Stops the clock and refuses further commands. It does not wait long for the engine."""
        if self._stopping:
            return
        self._stopping = True
        for loop in self._loops:
            loop.cancel()
        self.simulation.abandoned = not await self.engine.finish(STOP_SECONDS)
        for _, since, answer in self._awaiting_ticks:
            if not answer.done():
                answer.set_result(_unfinished(since, "the server stopped before this was done"))

    async def _execute(
        self, command: commands.Command, spent: list[float], client: object = None
    ) -> Answer:
        try:
            async with self._commanding:
                if self._stopping:
                    return self._refuse("the server is stopping")
                self.walks.before(command, client)
                reply, receipt = await self.engine.run(
                    _timed, spent, self.simulation.execute, command
                )
                self.walks.after(command, reply)
        finally:  # also if the client has left meanwhile, since its command may have run
            self.stream.notify()
            if command.pace or self.simulation.fault:
                self._wake_clock.set()
        self.outcomes["ok" if reply.ok else "refused"] += 1
        answer: Answer = asyncio.Future()
        if reply.ok and command.pace and command.pace.action in ("step", "seek"):
            self._awaiting_ticks.append((command, reply, answer))
        else:
            _answer_when_durable(answer, reply, receipt)
        return answer

    async def _execute_soon(
        self, command: commands.Command, action: str, spent: list[float]
    ) -> Answer:
        """However long a tick takes, a user can learn of it and keep the next from starting."""
        task = asyncio.create_task(self._execute(command, spent))
        self._overdue.add(task)  # the event loop holds only weak references to tasks
        task.add_done_callback(self._overdue.discard)
        await asyncio.wait([task], timeout=PACE_TIMEOUT_SECONDS[action])
        if task.done():
            return task.result()
        reply = self.simulation.describe_pace()
        busy = f"engine has been busy at tick {reply.tick:,} for {self.engine.busy_seconds:.0f} s"
        if action == "query":
            task.cancel()
            self.outcomes["ok"] += 1
            return _ready(replace(reply, message=f"{reply.message}\nThe {busy}"))
        return _ready(_unfinished(reply, f"the {busy}; the world will freeze once it is free"))

    def _refuse(self, cause: str) -> Answer:
        self.outcomes["refused"] += 1
        return _ready(self.simulation.refusal(cause))

    async def _keep_time(self) -> None:
        simulation = self.simulation
        while True:
            self._wake_clock.clear()
            if simulation.fault:
                raise simulation.fault
            if self._awaiting_ticks and not simulation.reply_awaits_ticks:
                await self._answer_finished()
            wait = simulation.wait()
            if wait == 0:
                started = perf_counter()
                await self.engine.run(simulation.run_due_ticks)
                self.stream.notify()
                await self._yield_to_commands(_COMMAND_SHARE * (perf_counter() - started))
                continue
            with suppress(TimeoutError):
                async with asyncio.timeout(wait):
                    await self._wake_clock.wait()

    async def _yield_to_commands(self, seconds: float) -> None:
        """Otherwise a world that is always behind would run only one command for each tick."""
        end, pause = perf_counter() + seconds, seconds / _COMMAND_POLLS
        while (now := perf_counter()) < end:
            if not self._commands_waiting and now - self._last_command_at > pause:
                return
            await asyncio.sleep(pause)

    async def _answer_finished(self) -> None:
        for _ in range(len(self._awaiting_ticks)):
            command, since, answer = self._awaiting_ticks[0]
            reply, receipt = await self.engine.run(self.simulation.finish, command, since)
            del self._awaiting_ticks[0]  # only now, so that a stop meanwhile still answers it
            _answer_when_durable(answer, reply, receipt)


def _timed(spent: list[float], job: Callable[[Any], Result], argument: Any) -> Result:
    started = perf_counter()
    try:
        return job(argument)
    finally:
        spent.append(perf_counter() - started)


def _ready(reply: CommandReply) -> Answer:
    answer: Answer = asyncio.Future()
    answer.set_result(reply)
    return answer


def _unfinished(reply: CommandReply, message: str) -> CommandReply:
    """The reply to a command that has had an effect, but not all that `ok` would promise."""
    return replace(reply, ok=False, message=message, data={"applied": True})


def _answer_when_durable(answer: Answer, reply: CommandReply, receipt: Receipt | None) -> None:
    def settle(loss: str | None) -> None:
        if answer.cancelled():
            return
        if loss:
            message = (
                f"the command ran, but cannot be recorded: {loss}. What is missing is lost if the "
                "server stops before the file can be written again"
            )
            answer.set_result(_unfinished(reply, message))
        else:
            answer.set_result(reply)

    if receipt is None:
        settle(None)
    else:
        asyncio.wrap_future(receipt).add_done_callback(lambda done: settle(done.result()))
