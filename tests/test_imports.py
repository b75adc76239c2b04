import subprocess
import sys
from importlib import import_module
from inspect import ismodule

import pytest


@pytest.mark.parametrize(
    ("modules", "unwanted"),
    [
        (["information", "sweep", "jaynes", "display"], {"torch", "numba"}),
        (["information", "jaynes", "jaynes.settings"], {"scipy", "pandas", "matplotlib"}),
        (["jaynes", "ergodic", "agents"], {"torch", "matplotlib"}),
        (["training", "worlds", "free_energy"], {"matplotlib"}),
    ],
)
def test_imports_run_one_way(modules, unwanted):
    code = "".join(f"import entropy_games.{name}; " for name in modules)
    code += "import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not unwanted & set(loaded)


@pytest.mark.parametrize("name", ["agents", "display", "ergodic", "jaynes", "training"])
def test_a_topic_declares_every_name_that_it_offers(name):
    """Type checkers treat the rest as private, and the API page leaves them out."""
    topic = import_module(f"entropy_games.{name}")
    offered = [key for key, value in vars(topic).items() if key[0] != "_" and not ismodule(value)]
    assert sorted(topic.__all__) == sorted(offered)
