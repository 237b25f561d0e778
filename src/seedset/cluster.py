"""Workers on a Ray cluster that is already running. They get each shard over the network, and none of our files."""

import logging
import os
import re
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager, redirect_stdout
from functools import cache, partial
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from xxhash import xxh3_64

from seedset.errors import SeedsetError

#: Starts work on a shard, and returns a function that waits for the result.
Start = Callable[[Any], Callable[[], Any]]

_PATIENCE = 5  # seconds
_RETRIES = 5
# Ray reads these when it is imported. By itself it would try a wrong address for many minutes.
_SETTINGS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",  # Under `uv run`, it would upload the current folder.
    "RAY_NUM_REDIS_GET_RETRIES": "1",
    "RAY_gcs_rpc_server_connect_timeout_s": "1",
    "RAY_py_gcs_connect_timeout_s": str(_PATIENCE),
    "RAY_gcs_server_request_timeout_seconds": str(2 * _PATIENCE),
}
_ON_LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}  # Else, on Linux, it swaps in this machine's outer address.


@cache
def release() -> str:
    """The version with a digest of the code and weights, since installs from different commits share a number."""
    digest = xxh3_64()
    for path in sorted(Path(__file__).parent.rglob("*")):
        if path.suffix in (".py", ".toml", ".json", ".safetensors"):
            digest.update(path.read_bytes())
    return f"seedset {version('seedset')} ({digest.hexdigest()[:8]})"


@contextmanager
def cluster_workers(function: Callable[[Any], Any], address: str) -> Iterator[tuple[Start, int]]:
    """How to start a shard on the cluster, and how many cores it has."""
    with redirect_stdout(sys.stderr), _connected(address) as ray:  # Ray would print its news among the results.
        from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy as OnNode

        task = ray.remote(max_retries=_RETRIES, scheduling_strategy="SPREAD")(_checked_call(release()))
        nodes = _working_nodes(ray)
        for check in [task.options(num_cpus=0, scheduling_strategy=OnNode(node, soft=True)).remote() for node in nodes]:
            _result(ray, check)
        packed = ray.put(ray.cloudpickle.dumps(function))  # It reaches each node once.
        yield lambda shard: partial(_result, ray, task.remote(packed, shard)), sum(nodes.values())


def _checked_call(wanted: str) -> Callable[..., tuple[str, Any]]:
    """A closure travels as code, so it runs even where seedset is missing. Nodes that join later are checked too."""

    def call(function: bytes | None = None, shard: Any = None) -> tuple[str, Any]:
        import ray

        try:
            from seedset.cluster import release

            found = release()
        except ImportError as error:
            found = f"no working seedset ({error})"
        if found != wanted:
            return f"{socket.gethostname()} has {found}, and this machine has {wanted}", None
        return "", function and ray.cloudpickle.loads(function)(shard)

    return call


def _result(ray: Any, task: Any) -> Any:
    try:
        while not ray.wait([task], timeout=_PATIENCE)[0]:
            _working_nodes(ray)
        mismatch, result = ray.get(task)
    except ray.exceptions.RayError as error:
        if isinstance(cause := getattr(error, "cause", None), SeedsetError):
            raise SeedsetError(f"On the Ray cluster: {cause}") from error
        if isinstance(error, ray.exceptions.RayTaskError) and not isinstance(cause, ImportError | OSError):
            raise
        raise SeedsetError(
            f"The Ray cluster failed at a shard ({_gist(cause or error)}). Check its nodes and their memory, "
            "and run this again; it resumes."
        ) from error
    if mismatch:
        raise SeedsetError(f"The Ray node {mismatch}. Install the same seedset on every node, and run this again.")
    return result


def _working_nodes(ray: Any) -> dict[str, int]:
    """The cores of each node that has any. With none, a task would wait for ever."""
    cores = {node["NodeID"]: int(node["Resources"].get("CPU", 0)) for node in ray.nodes() if node["Alive"]}
    if not any(cores.values()):
        raise SeedsetError("The Ray cluster has no node with a CPU. Start one, and run this again; it resumes.")
    return {node: number for node, number in cores.items() if number}


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    """Ray, connected. A connection that the caller has made is used, and left open."""
    if not find_spec("ray"):
        raise SeedsetError('--ray needs Ray, which is not installed. Install it with: pip install "seedset[ray]"')
    address = os.environ.get("RAY_ADDRESS", address) if address == "auto" else address
    if address != "auto":
        _knock(address)
    for name, value in (_SETTINGS | (_ON_LOOPBACK if address.startswith(("127.", "localhost:")) else {})).items():
        os.environ.setdefault(name, value)
    import ray

    if ray.is_initialized():
        if address not in ("auto", current := ray.get_runtime_context().gcs_address):
            raise SeedsetError(f"This process is connected to Ray at {current}, not {address}. Name that, or 'auto'.")
        yield ray
        return
    try:
        try:
            with chdir(sys.prefix):  # Workers would import from the current folder, which may be the documents'.
                ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
        except (OSError, RuntimeError, ValueError, ray.exceptions.RayError) as error:
            raise SeedsetError(
                f"Could not join a Ray cluster at {address} ({_gist(error.__cause__ or error)}). Give the address that "
                "`ray start --head` printed, and run this on one of its nodes, with its token, Ray and Python."
            ) from error
        yield ray
    finally:
        ray.shutdown()


def _knock(address: str) -> None:
    """Refuse anything but an open HOST:PORT. Given `local` or nothing, Ray would start a cluster."""
    if not (parts := re.fullmatch(r"\[?([\w.:-]+?)\]?:(\d{1,5})", address)) or int(parts[2]) > 0xFFFF:
        raise SeedsetError(f"{address!r} is not a Ray address. Give the head node's HOST:PORT, or `auto`.")
    try:
        socket.create_connection((parts[1], int(parts[2])), _PATIENCE).close()
    except (OSError, UnicodeError) as error:
        raise SeedsetError(
            f"No Ray cluster answers at {address} ({error}). Check the address, or start one with `ray start --head`."
        ) from error


def _gist(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".:")
