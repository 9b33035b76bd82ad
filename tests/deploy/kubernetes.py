"""A real Kubernetes API server and its controllers, on loopback. No kubelet runs any pod."""

import json
import os
import subprocess
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support.certificates import Authority
from tests.support.servers import free_ports
from tests.support.waiting import wait_until

CONTROLLERS = "deployment,replicaset,serviceaccount,garbagecollector"


@dataclass
class Cluster:
    config: Path

    def run(self, *command, given=None):
        env = {**os.environ, "KUBECONFIG": str(self.config), "HOME": str(self.config.parent)}
        return subprocess.run(command, env=env, input=given, capture_output=True, text=True)

    def do(self, *command, given=None):
        done = self.run(*command, given=given)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def get(self, kind, release):
        selector = f"app.kubernetes.io/instance={release}"
        return json.loads(self.do("kubectl", "get", kind, "-l", selector, "-o", "json"))["items"]


@contextmanager
def running_cluster(folder):
    client, peer, port = free_ports(3)
    authority = Authority(folder, "cluster")
    certificate, key = authority.issue("api")
    (folder / "tokens.csv").write_text("admin,admin,1,system:masters\n")
    cluster = Cluster(folder / "kubeconfig")
    server = {"server": f"https://127.0.0.1:{port}", "certificate-authority": str(authority.path)}
    config = {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "test", "cluster": server}],
        "users": [{"name": "admin", "user": {"token": "admin"}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "admin"}}],
        "current-context": "test",
    }
    cluster.config.write_text(json.dumps(config))
    cluster.config.chmod(0o600)

    with ExitStack() as running:

        def start(program, flags):
            log = running.enter_context((folder / f"{program}.log").open("w"))
            command = [program, *(f"--{name}={value}" for name, value in flags.items())]
            process = running.enter_context(subprocess.Popen(command, stdout=log, stderr=log))
            running.callback(process.kill)

        store = f"http://127.0.0.1:{client}"
        start(
            "etcd",
            {
                "data-dir": folder / "etcd",
                "listen-client-urls": store,
                "advertise-client-urls": store,
                "listen-peer-urls": f"http://127.0.0.1:{peer}",
            },
        )
        start(
            "kube-apiserver",
            {
                "etcd-servers": store,
                "bind-address": "127.0.0.1",
                "advertise-address": "127.0.0.1",
                "endpoint-reconciler-type": "none",
                "secure-port": port,
                "tls-cert-file": certificate,
                "tls-private-key-file": key,
                "token-auth-file": folder / "tokens.csv",
                "service-account-issuer": "test",
                "service-account-key-file": certificate,
                "service-account-signing-key-file": key,
                "service-cluster-ip-range": "10.0.0.0/24",
            },
        )
        wait_until(lambda: cluster.run("kubectl", "get", "--raw", "/readyz").returncode == 0, 120)
        start(
            "kube-controller-manager",
            {
                "kubeconfig": cluster.config,
                "controllers": CONTROLLERS,
                "leader-elect": "false",
                "secure-port": 0,
            },
        )
        wait_until(
            lambda: cluster.run("kubectl", "get", "serviceaccount", "default").returncode == 0
        )
        yield cluster
