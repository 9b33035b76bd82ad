"""The chart, linted and rendered. No kubelet runs here, so its pod runs as a local process."""

import base64
import json
import os
import re
import secrets
import subprocess
from importlib.metadata import version
from pathlib import Path

import httpx
import pytest
import yaml

from ringmill import Client, Tls
from tests.support import ROOT
from tests.support.access import admin_status
from tests.support.certificates import Authority
from tests.support.servers import RINGMILL, environment, running_server
from tests.support.stores import find_postgresql, running_postgresql

pytestmark = pytest.mark.deploy

CHART = Path(__file__).resolve().parents[2] / "deploy" / "helm" / "ringmill"
SHARED_STORE = {"database": "db", "masterKey": "master"}
EVERYTHING = {
    "secrets": {**SHARED_STORE, "token": "mine", "tls": "served", "clientCa": "clients"},
    "config": '# It is "text": {{ .Values }}\nqueue_size = 7\n',
    "autoscaling": {"enabled": True},
    "serviceMonitor": {"enabled": True, "labels": {"release": "monitoring"}},
    "podAnnotations": {"team": "crypto"},
}


def helm(*arguments, values):
    command = ["helm", *arguments, CHART, "--values", "-"]
    return subprocess.run(command, input=json.dumps(values), capture_output=True, text=True)


def render(values, release="ringmill"):
    done = helm("template", release, values=values)
    assert done.returncode == 0, done.stderr
    objects = filter(None, yaml.safe_load_all(done.stdout))
    return {(each["kind"], each["metadata"]["name"]): each for each in objects}


def pod_of(objects):
    return objects["Deployment", "ringmill"]["spec"]["template"]


@pytest.mark.parametrize("values", [{}, EVERYTHING])
def test_it_passes_lint(values):
    done = helm("lint", "--strict", values=values)
    assert done.returncode == 0, done.stdout


def test_its_version_is_the_packages():
    assert yaml.safe_load((CHART / "Chart.yaml").read_text())["appVersion"] == version("ringmill")


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"replicas": 2}, "each pod would keep its own keys"),
        ({"replicas": 2, "secrets": {"database": "db"}}, "each pod would keep its own keys"),
        ({"replicas": 2, "secrets": {"masterKey": "key"}}, "each pod would keep its own keys"),
        ({"autoscaling": {"enabled": True}}, "each pod would keep its own keys"),
        ({"secrets": {"database": "db"}}, "set secrets.masterKey"),
        ({"secrets": {"databaseCa": "ca"}}, "set secrets.database"),
        ({"secrets": {"clientCa": "ca"}}, "set secrets.tls"),
        ({"secrets": SHARED_STORE, "autoscaling": {"enabled": True, "maxReplicas": 1}}, "above"),
        ({"replicaCount": 3}, "replicaCount"),
    ],
)
def test_unsound_values_are_refused(values, message):
    done = helm("template", values=values)
    assert done.returncode != 0
    assert message in done.stderr


def test_one_pod_keeps_its_keys_on_a_volume_that_outlives_the_release():
    objects = render({})
    kinds = {"ConfigMap", "Deployment", "PersistentVolumeClaim", "Secret", "Service"}
    assert {kind for kind, _ in objects} == kinds
    claim = objects["PersistentVolumeClaim", "ringmill"]
    assert claim["metadata"]["annotations"] == {"helm.sh/resource-policy": "keep"}
    assert objects["Deployment", "ringmill"]["spec"]["strategy"] == {"type": "Recreate"}
    assert objects["Secret", "ringmill"]["data"] != render({})["Secret", "ringmill"]["data"]


def test_the_parts_of_a_replicated_release_find_each_other():
    objects = render(EVERYTHING)
    pod = pod_of(objects)
    assert "replicas" not in objects["Deployment", "ringmill"]["spec"]
    target = objects["HorizontalPodAutoscaler", "ringmill"]["spec"]["scaleTargetRef"]
    assert (target["kind"], target["name"]) in objects
    assert pod["spec"]["containers"][0]["resources"]["requests"]["cpu"]
    budget = objects["PodDisruptionBudget", "ringmill"]["spec"]
    assert budget["selector"]["matchLabels"].items() <= pod["metadata"]["labels"].items()

    monitor = objects["ServiceMonitor", "ringmill"]["spec"]
    ports = {port["name"] for port in pod["spec"]["containers"][0]["ports"]}
    for name, scraped in ("ringmill", False), ("ringmill-pods", True):
        service = objects["Service", name]
        offered = {port["targetPort"] for port in service["spec"]["ports"]}
        assert offered <= ports
        assert service["spec"]["selector"].items() <= pod["metadata"]["labels"].items()
        labels = service["metadata"]["labels"]
        assert (monitor["selector"]["matchLabels"].items() <= labels.items()) == scraped
        assert (monitor["endpoints"][0]["port"] in offered) == scraped
        assert labels[monitor["jobLabel"]] == "ringmill"


def test_the_longest_release_name_gives_valid_names():
    assert max(len(name) for _, name in render(EVERYTHING, "a" * 53)) == 63


def start_pod(objects, given_secrets, root):
    """Does the kubelet's work, with `root` for the container's, on free loopback ports."""
    pod = pod_of(objects)["spec"]
    [container] = pod["containers"]
    volumes = {volume["name"]: volume for volume in pod["volumes"]}
    for mount in container["volumeMounts"]:
        folder = root / mount["mountPath"].lstrip("/")
        folder.mkdir(parents=True, exist_ok=True)
        for source in volumes[mount["name"]].get("projected", {}).get("sources", []):
            if config := source.get("configMap"):
                files = objects["ConfigMap", config["name"]]["data"]
            else:
                secret = given_secrets[source["secret"]["name"]]
                files = {item["path"]: secret[item["key"]] for item in source["secret"]["items"]}
            for name, text in files.items():
                (folder / name).write_text(text)

    env = {}
    for variable in container.get("env", []):
        if reference := variable.get("valueFrom", {}).get("secretKeyRef"):
            env[variable["name"]] = given_secrets[reference["name"]][reference["key"]]
        else:
            env[variable["name"]] = re.sub("^/", f"{root}/", variable["value"])
    command, *flags = container["args"]
    assert command == "serve"
    for port in container["ports"]:
        flags[flags.index(f"--{port['name']}-port={port['containerPort']}")] = (
            f"--{port['name']}-port=0"
        )
    flags = [flag.replace("=/", f"={root}/").replace("0.0.0.0", "127.0.0.1") for flag in flags]
    return running_server(*flags, env=env)


def test_the_default_pod_serves_with_its_generated_token(tmp_path):
    objects = render({})
    token = base64.b64decode(objects["Secret", "ringmill"]["data"]["token"]).decode()
    with start_pod(objects, {"ringmill": {"token": token}}, tmp_path) as server:
        with Client(server.target, token=token) as client:
            assert client.create_key("kept", "ML-KEM-768").version == 1
        assert httpx.get(f"{server.url}/v1/keys", trust_env=False).status_code == 401
    assert (tmp_path / "var/lib/ringmill/keys.db").exists()


def test_the_manuals_backup_takes_one_pods_keys_to_a_new_volume_or_to_postgresql(tmp_path):
    manual = (ROOT / "docs/operators/kubernetes.md").read_text().partition("## Backups")[2]
    back_up, save_master_key, restore = re.findall(r"```sh\n(.*?)```", manual, re.DOTALL)

    def follow(script, root, **variables):
        script = re.sub(r"kubectl exec (-i )?deploy/ringmill -- |kubectl rollout .*", "", script)
        variables["RINGMILL_DATA_DIR"] = root / "var/lib/ringmill"  # As the image has it.
        variables["PATH"] = f"{RINGMILL.parent}:{os.environ['PATH']}"
        command = ["sh", "-ec", re.sub(r"/(var|etc)/", rf"{root}/\1/", script)]
        subprocess.run(command, cwd=tmp_path, env=environment(variables), check=True)

    given = {"ringmill": {"token": "mine"}}
    with (
        start_pod(render({}), given, tmp_path / "first") as server,
        Client(server.target, token="mine") as client,
    ):
        client.create_key("orders", "ML-KEM-768")
        sent = client.encaps(key="orders")
        follow(re.sub(r"--master-key-file \S+", "", back_up) + save_master_key, tmp_path / "first")
    given["master"] = {"master.key": (tmp_path / "master.key").read_text()}

    with running_postgresql(find_postgresql()) as cluster:
        given["db"] = {"url": cluster.url("postgres")}
        for name, chosen, url in (
            ("volume", {"masterKey": "master"}, None),
            ("database", SHARED_STORE, given["db"]["url"]),
        ):
            objects, root = render({"secrets": chosen}), tmp_path / name
            with start_pod(objects, given, root):
                follow(restore, root, RINGMILL_DATABASE_URL=url)
            with (
                start_pod(objects, given, root) as server,
                Client(server.target, token="mine") as client,
            ):
                received = client.decaps(key="orders", key_version=1, ciphertext=sent.ciphertext)
                (tmp_path / "backup.db").unlink()
                follow(back_up, root, RINGMILL_DATABASE_URL=url)
            assert received.shared_secret == sent.shared_secret
    assert (tmp_path / "backup.db").exists()


def test_a_replica_answers_probes_and_clients_under_mutual_tls(tmp_path):
    objects = render(EVERYTHING)
    assert objects["ConfigMap", "ringmill"]["data"]["config.toml"] == EVERYTHING["config"]
    authority = Authority(tmp_path, "authority")
    certificate, key = authority.issue("server")
    with running_postgresql(find_postgresql()) as cluster:
        given = {
            "mine": {"token": "my-token"},
            "db": {"url": cluster.url("postgres")},
            "master": {"master.key": secrets.token_hex(32)},
            "served": {"tls.crt": certificate.read_text(), "tls.key": key.read_text()},
            "clients": {"ca.crt": authority.path.read_text()},
        }
        tls = Tls(authority.path, *authority.issue("client"))
        with start_pod(objects, given, tmp_path) as server:
            with Client(server.target, token="my-token", tls=tls) as client:
                assert client.create_key("shared", "ML-KEM-768").version == 1
            [container] = pod_of(objects)["spec"]["containers"]
            for kind in "startup", "readiness", "liveness":
                probe = container[f"{kind}Probe"]["httpGet"]
                assert probe["port"] == "admin"
                assert admin_status(server, probe["path"]) == 200
    assert not list((tmp_path / "var/lib/ringmill").iterdir())


def test_a_databases_certificate_must_come_from_the_given_authority(tmp_path):
    objects = render({"secrets": {**SHARED_STORE, "token": "mine", "databaseCa": "ca"}})
    ours, another = Authority(tmp_path, "ours"), Authority(tmp_path, "another")
    with running_postgresql(find_postgresql(), ours.issue("database")) as cluster:
        given = {
            "mine": {"token": "my-token"},
            "db": {"url": cluster.url("postgres")},
            "master": {"master.key": secrets.token_hex(32)},
        }
        with start_pod(objects, given | {"ca": {"ca.crt": ours.path.read_text()}}, tmp_path):
            pass
        with (
            pytest.raises(RuntimeError, match="certificate verify failed"),
            start_pod(objects, given | {"ca": {"ca.crt": another.path.read_text()}}, tmp_path),
        ):
            pass
