"""The mapper's loop: pass each iteration's data from one link to the other, mapped."""

from collections.abc import Callable
from logging import getLogger

from ..arrays import Floats
from ..errors import InputError
from .config import Coupling
from .links.link import Link
from .transfer import Transfer
from .waveform import Delivery, Key, Waveform, merged

_log = getLogger(__name__)
Waveforms = dict[Key, Waveform]


class Bridge:
    """The deputy sits in the user's scheme. The relay makes the inner solver follow it."""

    def __init__(self, coupling: Coupling, relay: Link, deputy: Link, transfer: Transfer):
        self._relay, self._deputy, self._transfer = relay, deputy, transfer
        self._flows = {(flow.target, flow.data): flow for flow in coupling.flows}
        self._counter = 0
        self._from_inner: Waveforms = {}
        self._from_outer: Waveforms = {}
        self._first_times: list[float] = []

    def connect(self, await_solvers: Callable[[Link], None]) -> None:
        """A solver that needs initial data is connected after the one that has it."""
        relay, deputy = self._relay, self._deputy
        inner_last = relay.sends_initial_data and (
            deputy.scheme.serial or not deputy.sends_initial_data
        )
        received: Waveforms = {}
        for link in (deputy, relay) if inner_last else (relay, deputy):
            await_solvers(link)
            # Cells arrive after this, so the mapping is built here only if it has to be.
            wanted = link.sends_initial_data and any(wave.at(0).any() for wave in received.values())
            link.connect(self._delivery(received if wanted else {}))
            if link is relay:
                received = self._from_inner = relay.receive(relay.remaining())
            else:
                received = self._from_outer = deputy.receive(1.0)
        self._transfer.prepare()
        if relay.sends_initial_data and not inner_last:
            self._answer_inner(relay.remaining(), repeat=True)

    def run(self) -> None:
        relay, deputy, iterations = self._relay, self._deputy, 0
        # A parallel relay answers before it listens, so one more exchange must fetch the data.
        twice = relay.scheme.implicit and not relay.scheme.serial
        while deputy.is_ongoing():
            size = relay.remaining()
            if twice:
                self._answer_inner(size, repeat=True)
            delivery = self._delivery(self._from_inner)
            self._require_kept_substeps(delivery)
            deputy.advance(size, delivery)
            self._from_outer = deputy.receive(size)
            if not deputy.repeats:
                self._transfer.log_balances(relay.window)
            self._answer_inner(size, deputy.repeats)
            iterations += 1
        self._transfer.log_balances(relay.window - 1)
        if relay.ranks.rank == 0:
            _log.info("Finished %d time windows in %d iterations.", relay.window - 1, iterations)

    def _answer_inner(self, size: float, repeat: bool) -> None:
        relay = self._relay
        self._counter += repeat
        relay.advance(size, self._delivery(self._from_outer), relay.scheme.serial and not repeat)
        if relay.repeats != repeat:
            raise relay.scheme.tag.error(
                "did not follow the other scheme's iterations. Limits, measures and acceleration "
                f"belong in the scheme at {self._deputy.scheme.tag.where}."
            )
        if relay.is_ongoing():
            self._from_inner = relay.receive(relay.remaining())

    def _delivery(self, sources: Waveforms) -> Delivery:
        def values(key: Key, time: float) -> Floats | float:
            if key not in self._flows:
                return self._counter
            flow = self._flows[key]
            source = sources.get((flow.source, flow.data))
            return self._transfer.map(flow, source.at(time)) if source else 0.0

        times = merged(*(source.times for source in sources.values()))
        for (_, data), source in sources.items():
            if self._relay.case.waveform_degree(data) > 1 < len(merged(source.times)) < len(times):
                raise InputError(
                    f"{data} has a waveform of degree 2 or 3, and its solver takes other steps "
                    'than the rest. Give them equal steps, or set waveform-degree="1".'
                )
        return Delivery(times, values)

    def _require_kept_substeps(self, delivery: Delivery) -> None:
        """Quasi-Newton methods resample all they accelerate to the first iteration's times."""
        scheme = self._deputy.scheme
        self._first_times = self._first_times or list(delivery.times)
        resamples = not scheme.serial and any(
            "IQN" in a.kind for a in scheme.tag.all("acceleration")
        )
        if resamples and self._deputy.probes and len(self._first_times) == 1 < len(delivery.times):
            raise InputError(
                f"{self._relay.solvers[0]} subcycles, which its data did not show in the first "
                "iteration, and the acceleration would now drop those steps. Set "
                f'substeps="{len(delivery.times)}" on <bridge> in unfold-config.xml.'
            )
