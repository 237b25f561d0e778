"""The server's guards, tried on a server that the test starts on loopback."""

import json
import signal
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from seedset import SeedsetError
from seedset.web.server import serving

REJECT = {"changes": [{"verb": "reject", "args": ["drug", "fever"]}]}


def request(url, path, body=None, **headers):
    address = urlsplit(url)
    usual = {"Authorization": f"Bearer {address.fragment.removeprefix('token=')}", "Content-Type": "application/json"}
    connection = HTTPConnection("127.0.0.1", address.port)
    sent = {name: value for name, value in (usual | headers).items() if value is not None}
    connection.request("GET" if body is None else "POST", path, None if body is None else json.dumps(body), sent)
    response = connection.getresponse()
    answer = response.status, response.read().decode(), response.headers
    connection.close()
    return answer


def result(url, action, **arguments):
    reply = json.loads(request(url, f"/api/{action}", arguments)[1])
    while "job" in reply:
        reply = json.loads(request(url, f"/api/jobs/{reply['job']}")[1])
    return reply


@pytest.fixture
def server(sample):
    sample.grow("drug", ["aspirin", "ibuprofen"])
    with serving(sample.path) as server:
        yield server


def test_only_its_own_page_with_the_token_is_answered(sample, server):
    for status, headers in [
        (401, {"Authorization": None}),
        (401, {"Authorization": "Bearer "}),
        (401, {"Authorization": "Bearer é"}),
        (401, {"Authorization": f"Bearer {server.token[:-1]}"}),
        (403, {"Host": f"other.example:{server.port}"}),
        (403, {"Host": "127.0.0.1"}),
        (403, {"Origin": "http://other.example"}),
        (403, {"Origin": f"http://127.0.0.1:{server.port + 1}"}),
        (403, {"Origin": "null"}),
    ]:
        assert request(server.url, "/api/decide", REJECT, **headers)[0] == status, headers
    assert len(sample.decisions()) == 2
    assert request(server.url, "/api/decide", REJECT, Origin=f"http://127.0.0.1:{server.port}")[0] == 200
    assert len(sample.decisions()) == 3


def test_the_page_holds_no_secret_and_allows_no_other_source(sample, server):
    status, page, headers = request(server.url, "/", Authorization=None)
    assert status == 200 and server.token not in page
    assert headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")
    assert request(server.url, "/static/../server.py")[0] == 404
    assert server._http.socket.getsockname()[0] == "127.0.0.1"
    with serving(sample.path) as other:
        assert other.token != server.token


def test_changes_are_saved_together_or_not_at_all(sample, server):
    changes = [*REJECT["changes"], {"verb": "accept", "args": ["drug", "zzyzx"]}]
    assert "'zzyzx' does not occur" in result(server.url, "decide", changes=changes)["error"]
    assert len(sample.decisions()) == 2


def test_ranking_leaves_the_kept_results_alone(sample, server):
    kept = sample.grow("drug", top=3)
    assert len(result(server.url, "rank", name="drug")["result"]) > 3
    assert sample.members("drug") == kept


def test_warnings_reach_the_page(server):
    reply = result(server.url, "start_list", name="metal", seeds=["copper", "sodum"])
    assert reply["result"] == "metal" and "Did you mean 'sodium'" in reply["notes"][0]


def test_completion_ignores_case_and_accents_and_finds_later_words(server):
    for typed in ("IRENE J", "joliot"):
        assert "Irène Joliot-Curie" in dict(result(server.url, "complete", typed=typed)["result"])
    assert result(server.url, "complete", typed="naus", names_only=True)["result"] == []


def test_a_busy_port_is_explained(sample, server):
    with pytest.raises(SeedsetError, match=f"Port {server.port} cannot be used"), serving(sample.path, server.port):
        pass


def test_the_command_serves_until_stopped_and_leaves_one_file(sample, seedset_command):
    assert "seedset add" in seedset_command("review", "--no-browser").stderr
    sample.grow("drug", ["aspirin"])
    sample.close()
    command = [sys.executable, "-m", "seedset", "review", "--no-browser", "-w", sample.path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            saved = result(process.stdout.readline().strip(), "decide", **REJECT)
        finally:
            process.send_signal(signal.SIGTERM)
        assert "Traceback" not in process.communicate()[1]
    assert "error" not in saved and process.returncode == 0
    assert [file.name for file in sample.path.parent.glob("sample.seedset*")] == ["sample.seedset"]
    assert sample.lists()[0].negatives == ("fever",)
