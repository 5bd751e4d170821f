"""From modules to a Circuit: block expansion, ordering, loops and missing drivers, for every reader."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from nandnet.base.errors import LimitError, NandnetError, did_you_mean
from nandnet.base.limits import MAX_BLOCK_DEPTH
from nandnet.base.source import Position, new_tuple
from nandnet.base.text import UniqueNames, list_names
from nandnet.ir.circuit import CheckedGates, Circuit, Instance, Kind
from nandnet.ir.function import BlockPath
from nandnet.ir.module import ONE_CLOCK, Driver, Module, Net, Register, Use
from nandnet.ir.ordering import FlatNet, Inner, Ordering, name_of

PINS_PER_GATE = 16


def elaborate(top: Module, modules: Mapping[str, Module], max_gates: int, title: str = "") -> Circuit:
    """The circuit of `top`, whose instances are looked up in `modules`."""
    refuse_past_gate_limit(_expanded_size(top, modules), max_gates, top.position)
    flat = _Expansion(top, modules)
    clock = _clock(flat, top.inputs)
    inputs = [name for name in top.inputs if name != clock]
    ordering = Ordering([*inputs, *flat.registers], flat.drivers, flat.blocks, clock)
    ports: list[tuple[str, FlatNet, Position | None]] = [*top.outputs]
    dont_cares = [top.dont_cares.get(name) for name, _, _ in ports]
    if flat.registers:
        names = UniqueNames([*inputs, *(name for name, net, _ in ports if net not in flat.registers)])
        inputs += [names.claim(name_of(net) or "q") for net in flat.registers]
        names = UniqueNames([*inputs, *(name for name, _, _ in ports)])
        for name, register in zip(inputs[-len(flat.registers) :], flat.registers.values(), strict=True):
            ports.append((names.claim(f"next_{name}"), register.next, register.position))
            dont_cares.append(register.dont_care)

    def signal_at(net: FlatNet, position: Position | None) -> int:
        return net if top.numbered and isinstance(net, int) else ordering.driven_signal(net, position)

    signal_of: dict[str, int] = {}
    for name, net, position in ports:
        signal = signal_at(net, position)
        if signal_of.setdefault(name, signal) != signal:
            raise NandnetError(f"two different outputs are called {name}", position, "rename one of the two")
    free = [None if net is None else signal_at(net, top.position) for net in dont_cares]
    return Circuit(
        tuple(inputs),
        tuple([name for name, _, _ in ports]),
        tuple([signal_of[name] for name, _, _ in ports]),
        top.numbered or CheckedGates(ordering.gates),
        tuple(free) if any(signal is not None for signal in free) else (),
        tuple(flat.instances),
        title or top.name,
        initial=tuple([register.initial for register in flat.registers.values()]),
    )


def _clock(flat: _Expansion, inputs: Sequence[str]) -> str | None:
    """The one input that clocks every register, and on the same edge."""
    first: tuple[str, bool] | None = None
    for net, register in flat.registers.items():
        if (source := register.clock) is None:
            continue
        name, is_falling, passed = name_of(net) or "this register", False, set()
        while (
            (driver := flat.drivers.get(source))
            and driver.kind in (Kind.WIRE, Kind.NOT)
            and source not in passed
        ):
            passed.add(source)
            source, is_falling = driver.operands[0], is_falling != (driver.kind is Kind.NOT)
        if source not in inputs:
            message = f"{name} has a derived clock: {name_of(source) or 'its clock'} is not an input"
            raise NandnetError(message, register.position, ONE_CLOCK)
        first = first or (source, is_falling)
        if first != (source, is_falling):
            other = "the other edge of" if source == first[0] else f"{source}, and an earlier register by"
            message = f"there are several clocks: {name} is clocked by {other} {first[0]}"
            raise NandnetError(message, register.position, ONE_CLOCK)
    return first[0] if first else None


def refuse_past_gate_limit(size: int, max_gates: int, position: Position | None) -> None:
    if size > max_gates:
        message = f"the circuit has more than {max_gates:,} gates and ports"
        raise LimitError(message, position, "--max-gates raises the limit")


def _expanded_size(top: Module, modules: Mapping[str, Module]) -> int:
    """Counted without expanding, since blocks that double at each level would never finish."""
    measured: dict[Module, tuple[int, int]] = {}  # size, and levels of blocks
    checked: set[tuple[str | None, ...]] = set()  # a module and the ports that an instance of it joins
    chain = [(top, iter(top.uses))]
    while chain:
        module, uses = chain[-1]
        for use in uses:
            if (shape := (use.module, *use.inputs, None, *use.outputs)) in checked:
                continue
            inner = _module_of(use, modules)
            if inner in measured:
                checked.add(shape)
                continue
            if any(inner is outer for outer, _ in chain):
                names = " -> ".join(outer.name for outer, _ in chain if outer.name)
                raise NandnetError(f"{inner.name} uses itself: {names} -> {inner.name}", use.position)
            _refuse_deep(len(chain), use.position)
            chain.append((inner, iter(inner.uses)))
            break
        else:
            inside = [measured[modules[use.module]] for use in module.uses]
            levels = max((levels + 1 for _, levels in inside), default=0)
            _refuse_deep(levels, module.position)
            own = len(module.registers) + (len(module.drivers) if module is top else _size_of_copy(module))
            measured[module] = own + sum(size for size, _ in inside), levels
            chain.pop()
    return measured[top][0]


def _size_of_copy(module: Module) -> int:
    """A copy costs memory for its pins too, so very wide gates and instances count as several gates."""
    pins = sum(len(driver.operands) for driver in module.drivers.values())
    pins += len(module.inputs) + len(module.outputs)
    return max(len(module.drivers), pins // PINS_PER_GATE, 0 if module.uses else 1)


def _refuse_deep(levels: int, position: Position | None) -> None:
    if levels > MAX_BLOCK_DEPTH:
        raise LimitError(f"blocks are nested more than {MAX_BLOCK_DEPTH} deep", position)


def _module_of(use: Use, modules: Mapping[str, Module]) -> Module:
    if use.module not in modules:
        raise NandnetError(f"{use.module} is not defined", use.position, did_you_mean(use.module, modules))
    module = modules[use.module]
    outputs = [name for name, _, _ in module.outputs]
    for role, bound, ports in (("input", use.inputs, module.inputs), ("output", use.outputs, outputs)):
        if unknown := bound.keys() - ports:
            hint = f"its {role}s are {list_names(ports)}"
            raise NandnetError(f"{use.module} has no {role} {min(unknown)}", use.position, hint)
    return module


class _Expansion:
    """The drivers of every instance in one mapping. A port's net is the outer net that it is joined to."""

    def __init__(self, top: Module, modules: Mapping[str, Module]) -> None:
        self.drivers: dict[Any, Driver] = top.drivers.copy() if top.uses else top.drivers
        self.registers: dict[FlatNet, Register] = dict(top.registers.items())
        self.blocks: dict[FlatNet, BlockPath] = {}
        self.instances: list[Instance] = []
        pending = self._instances_in(top, (), {})
        while pending:
            use, path, inputs, outputs = pending.pop()
            module = modules[use.module]
            self.instances.append(new_tuple(Instance, (path, module.name)))
            joined = self._join_ports(module, path, inputs, outputs)
            for net, (kind, operands, position, perceptron) in module.drivers.items():
                flat = [_outer(operand, path, joined) for operand in operands]
                driver = new_tuple(Driver, (kind, flat, position, perceptron))
                self._drive(_outer(net, path, joined), path, driver)
            for net, (following, initial, position, clock, _) in module.registers.items():
                clock = None if clock is None else _outer(clock, path, joined)
                register = Register(_outer(following, path, joined), initial, position, clock)
                self.registers[_outer(net, path, joined)] = register
            pending += self._instances_in(module, path, joined)

    def _drive(self, net: FlatNet, path: BlockPath, driver: Driver) -> None:
        self.drivers[net] = driver
        self.blocks[net] = path

    def _join_ports(
        self, module: Module, path: BlockPath, inputs: Mapping[str, FlatNet], outputs: Mapping[str, FlatNet]
    ) -> dict[Net, FlatNet]:
        joined: dict[Net, FlatNet] = dict(inputs.items())
        unjoined = dict(outputs)  # a port may be listed twice
        for name, net, position in module.outputs:
            if (outer := unjoined.pop(name, None)) is None:
                continue
            if net in joined:  # an input, or another output's net, goes straight through
                self._drive(outer, path, Driver(Kind.WIRE, [joined[net]], position))
            else:
                joined[net] = outer
        return joined

    @staticmethod
    def _instances_in(
        module: Module, path: BlockPath, joined: Mapping[Net, FlatNet]
    ) -> list[tuple[Use, BlockPath, Mapping[str, FlatNet], Mapping[str, FlatNet]]]:
        """In reverse, so that popping them gives the author's order."""
        if not module.uses:
            return []

        def outside(ports: Mapping[str, Net]) -> Mapping[str, FlatNet]:
            return {port: _outer(net, path, joined) for port, net in ports.items()} if path else ports

        names = UniqueNames()
        authors = [use.name and names.claim(use.name) for use in module.uses]
        return [
            (
                use,
                (*path, name or names.numbered(f"{use.module}_")),
                outside(use.inputs),
                outside(use.outputs),
            )
            for use, name in zip(module.uses, authors, strict=True)
        ][::-1]


def _outer(net: Net, path: BlockPath, joined: Mapping[Net, FlatNet]) -> FlatNet:
    if net in joined:
        return joined[net]
    return new_tuple(Inner, (path, net)) if path else net
