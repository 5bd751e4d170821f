import pickle
from dataclasses import replace

import numpy as np
import pytest

import nandnet
from tests.support import naive
from tests.support.generate import random_network


def test_a_network_survives_pickling():
    compiled = nandnet.compile("adder4", optimize=0)
    odd = replace(compiled, neurons=tuple(n._replace(name=f'"\udc80{n.name}') for n in compiled.neurons))
    for network in [compiled, odd, *map(random_network, range(20))]:
        copy = pickle.loads(pickle.dumps(network))
        assert (copy, copy.check) == (network, network.check)


def test_a_pickle_is_small_and_leaves_the_evaluator_behind():
    network = nandnet.compile("multiplier:12", optimize=0)
    before = pickle.dumps(network)
    network.evaluate(np.zeros((100, 24), np.uint8))
    assert pickle.dumps(network) == before
    assert len(before) < 10 * len(network.neurons)


def test_map_blocks_on_a_cluster():
    dask, array, distributed = map(pytest.importorskip, ["dask", "dask.array", "distributed"])
    circuit = nandnet.example("adder:8")
    network = nandnet.compile(circuit, optimize=0)
    rows = np.random.default_rng(0).integers(0, 2, (1000, len(network.inputs)), np.uint8)
    outputs = array.from_array(rows, chunks=(300, -1)).map_blocks(
        network.evaluate, chunks=((300, 300, 300, 100), len(network.outputs)), dtype=np.uint8
    )
    # Dask serves status pages over HTTP even with no dashboard, so those are bound to loopback too.
    cluster = distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=2,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )
    with cluster, distributed.Client(cluster):
        assert cluster.scheduler_address.startswith("tcp://127.0.0.1:")
        assert {each.getsockname()[0] for each in cluster.scheduler.http_server._sockets.values()} == {
            "127.0.0.1"
        }
        assert dask.compute(outputs)[0].tolist() == [naive.outputs(circuit, row) for row in rows]
