import os
from concurrent.futures import ThreadPoolExecutor

import nandnet


def test_rendering_from_several_threads_leaves_the_process_as_it_was():
    figure = nandnet.draw("half_adder")
    before = os.fstat(2).st_ino, os.environ.get("FONTCONFIG_FILE")
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(figure.render, ["svg"] * 24))) == 1
    assert (os.fstat(2).st_ino, os.environ.get("FONTCONFIG_FILE")) == before
