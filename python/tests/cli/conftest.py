# SPDX-License-Identifier: Apache-2.0
"""Each test runs the program in a folder of its own."""

import pytest
from program import Program


@pytest.fixture
def program(tmp_path, monkeypatch, capfd):
    """The program on the CPU."""
    monkeypatch.chdir(tmp_path)
    return Program(capfd, on_gpu=False)


@pytest.fixture
def either(where, tmp_path, monkeypatch, capfd):
    """The program on the CPU, and then on the GPU."""
    monkeypatch.chdir(tmp_path)
    return Program(capfd, on_gpu=not where)
