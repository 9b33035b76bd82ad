"""The chart, installed and upgraded on a real API server."""

import json
import subprocess

import pytest

from tests.deploy.kubernetes import running_cluster
from tests.support import ROOT
from tests.support.installs import needs_clone
from tests.support.waiting import wait_until

pytestmark = [pytest.mark.deploy, pytest.mark.xdist_group("kubernetes")]

CHART = "deploy/helm/ringmill"
RELEASED = "f30b21d"
SHARED_STORE = "secrets.database=db,secrets.masterKey=master"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with running_cluster(tmp_path_factory.mktemp("kubernetes")) as running:
        yield running


def deploy(cluster, release, values="workers=1", chart=ROOT / CHART):
    cluster.do("helm", "upgrade", "--install", release, chart, "--set", values)


def pods(cluster, release, count):
    return wait_until(lambda: len(found := cluster.get("pods", release)) == count and found)


def hold(cluster, pod, finalizers):
    """A pod with a finalizer stays while it is being deleted, as one that drains does."""
    patch = json.dumps({"metadata": {"finalizers": finalizers}})
    cluster.do("kubectl", "patch", "pod", pod["metadata"]["name"], "--type=merge", "-p", patch)


def test_with_sqlite_the_new_pod_waits_until_the_old_one_has_ended(cluster):
    deploy(cluster, "single")
    (old,), (token,) = pods(cluster, "single", 1), cluster.get("secrets", "single")
    hold(cluster, old, ["example.com/draining"])
    deploy(cluster, "single", "workers=2")

    def has_settled():
        (deployment,) = cluster.get("deployments", "single")
        sets = cluster.get("replicasets", "single")
        is_seen = deployment["status"]["observedGeneration"] == deployment["metadata"]["generation"]
        return is_seen and not any(each["status"]["replicas"] for each in sets)

    wait_until(has_settled)
    (draining,) = cluster.get("pods", "single")
    assert (draining["metadata"]["uid"], len(cluster.get("replicasets", "single"))) == (
        old["metadata"]["uid"],
        1,
    )

    hold(cluster, old, None)
    (new,) = wait_until(
        lambda: [
            pod
            for pod in cluster.get("pods", "single")
            if pod["metadata"]["uid"] != old["metadata"]["uid"]
        ]
    )
    assert "--workers=2" in new["spec"]["containers"][0]["args"]
    assert cluster.get("secrets", "single")[0]["data"] == token["data"]


def test_turning_on_autoscaling_keeps_the_replicas_that_are_running(cluster):
    def replicas():
        return cluster.get("deployments", "many")[0]["spec"]["replicas"]

    deploy(cluster, "many", f"{SHARED_STORE},replicas=3")
    deploy(cluster, "many", f"{SHARED_STORE},autoscaling.enabled=true")
    assert (replicas(), len(cluster.get("hpa", "many"))) == (3, 1)
    cluster.do("kubectl", "scale", "deployment", "many-ringmill", "--replicas=5")
    deploy(cluster, "many", f"{SHARED_STORE},autoscaling.enabled=true,workers=2")
    assert replicas() == 5


@pytest.mark.parametrize("release", ["1st", "eu.west", "9" + "a" * 52])
def test_any_release_name_and_either_form_of_pull_secret_is_taken(cluster, release):
    secrets = "image.pullSecrets[0]=regcred,image.pullSecrets[1].name=other"
    deploy(cluster, release, f"{secrets},{SHARED_STORE},secrets.databaseCa=ca")
    (pod,) = pods(cluster, release, 1)
    assert pod["spec"]["imagePullSecrets"] == [{"name": "regcred"}, {"name": "other"}]
    assert len(cluster.get("services", release)) == 2


@needs_clone
def test_a_release_of_the_first_chart_is_upgraded_and_keeps_its_volume(cluster, tmp_path):
    archive = subprocess.run(["git", "archive", RELEASED, CHART], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip("this clone lacks the first release")
    subprocess.run(["tar", "-x"], cwd=tmp_path, input=archive.stdout, check=True)
    deploy(cluster, "old", chart=tmp_path / CHART)
    (claim,) = cluster.get("pvc", "old")
    deploy(cluster, "old")
    assert cluster.get("deployments", "old")[0]["spec"]["strategy"] == {"type": "Recreate"}
    assert cluster.get("pvc", "old")[0]["metadata"]["uid"] == claim["metadata"]["uid"]
