"""SHA-256 as an ordinary Python function: built, compiled at -O0 and compared with hashlib."""

from __future__ import annotations

import hashlib
import random
import time
from typing import Any

import nandnet
from benchmarks.common import print_header, print_row, print_target

MASK = 0xFFFFFFFF
PRIMES = [n for n in range(2, 312) if all(n % d for d in range(2, n))]
START = [int(prime ** (1 / 2) * 2**32) & MASK for prime in PRIMES[:8]]
CONSTANTS = [int(prime ** (1 / 3) * 2**32) & MASK for prime in PRIMES]


def rotate(x: Any, places: int) -> Any:
    return (x >> places | x << 32 - places) & MASK


def sha_round(state: list[Any], added: Any) -> list[Any]:
    a, b, c, d, e, f, g, h = state
    first = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + (e & f ^ ~e & g) + added
    second = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + (a & b ^ a & c ^ b & c)
    return [(first + second) & MASK, a, b, c, (d + first) & MASK, e, f, g]


def sha256(block: Any, rounds: int = 64) -> Any:
    """The digest of a message that has been padded to one block."""
    w = [block >> 32 * (15 - at) & MASK for at in range(16)]
    while len(w) < rounds:
        x, y = w[-15], w[-2]
        mixed = (rotate(x, 7) ^ rotate(x, 18) ^ x >> 3) + (rotate(y, 17) ^ rotate(y, 19) ^ y >> 10)
        w.append((w[-16] + w[-7] + mixed) & MASK)
    state = START
    for at in range(rounds):
        state = sha_round(state, CONSTANTS[at] + w[at])
    return sum(
        ((old + new) & MASK) << 32 * (7 - at) for at, (old, new) in enumerate(zip(START, state, strict=True))
    )


def padded(message: bytes) -> int:
    return int.from_bytes((message + b"\x80").ljust(56, b"\0") + (8 * len(message)).to_bytes(8))


if __name__ == "__main__":
    start = time.process_time()
    circuit = nandnet.from_function(sha256, block=512)
    built = time.process_time()
    net = nandnet.compile(circuit, optimize=0)
    compiled = time.process_time()
    print_header("SHA-256", "gates", "CPU seconds to build", "neurons", "CPU seconds to compile and prove")
    print_row(
        "64 rounds", f"{circuit.gate_count:,}", built - start, f"{len(net.neurons):,}", compiled - built
    )
    print(net.check)
    messages = [random.Random(length).randbytes(length) for length in range(0, 56, 5)]
    right = sum(
        net(block=padded(each))["y"].to_bytes(32) == hashlib.sha256(each).digest() for each in messages
    )
    print_target(f"all {len(messages)} digests agree with hashlib", right, right == len(messages))
