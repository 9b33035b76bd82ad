"""docker-compose.cluster.yml without Docker: the same files, read by processes of this machine.

As on Docker's network, each service has an address of its own and its usual ports, and a name
server knows the services that are running. The addresses are on loopback.
"""

import json
import random
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
import psycopg
import yaml
from dnslib import QTYPE, RCODE, RR, A
from dnslib.server import DNSLogger, DNSServer
from psycopg import sql

from ringmill import Client
from tests.deploy.compose import CLUSTER, REPLICAS, local_variables, make_secrets, mounts, services
from tests.support.servers import environment, running_server
from tests.support.stores import find_postgresql, running_postgresql
from tests.support.waiting import wait_until

PORTS = {"RINGMILL_HTTP_PORT": 8080, "RINGMILL_ADMIN_PORT": 8081, "RINGMILL_GRPC_PORT": 50051}


class LocalCluster:
    def __init__(self, folder, running):
        self._folder = folder
        self._running = running
        self._services = services(CLUSTER)
        # Unseeded, so that two runs on one machine keep apart.
        network = "127.{}.{}".format(*random.SystemRandom().sample(range(1, 255), 2))
        self._free_addresses = iter([f"{network}.{host}" for host in range(1, 255)])
        self._http = running.enter_context(httpx.Client(trust_env=False, timeout=30))
        self.addresses = {}
        self.replicas = {}

        self.secrets = folder / "secrets"
        self.secrets.mkdir()
        make_secrets(self.secrets)
        self.token = (self.secrets / "token").read_text().strip()
        self._start_postgresql()
        # All at once, as Compose starts them, so they race to make the tables.
        with ThreadPoolExecutor() as threads:
            list(threads.map(self.start_replica, REPLICAS))
        self._start_prometheus()
        self._start_haproxy()

    def client(self, service):
        return Client(f"{self.addresses[service]}:50051", token=self.token, timeout=30)

    def post(self, path, **fields):
        url = f"http://{self.addresses['haproxy']}:8080{path}"
        return self._http.post(url, json=fields, headers={"Authorization": f"Bearer {self.token}"})

    def ask_prometheus(self, path, **parameters):
        url = f"http://{self.addresses['prometheus']}:9090/api/v1/{path}"
        return self._http.get(url, params=parameters).raise_for_status().json()["data"]

    def variables(self, service):
        return local_variables(self._services[service], self._folder)

    def start_replica(self, name):
        """Each time at a new address, as Docker may do."""
        address = next(self._free_addresses)
        variables = self.variables(name) | PORTS | {"RINGMILL_HOST": address}
        variables["RINGMILL_DATABASE_URL"] += f"?host={self._postgresql.folder}&port=5432"
        self.replicas[name] = self._running.enter_context(running_server(env=variables))
        self.addresses[name] = address

    def kill_replica(self, name):
        self.replicas.pop(name).process.kill()
        del self.addresses[name]

    def resolve(self, request, handler):
        """What dnslib asks of a name server."""
        reply = request.reply()
        address = self.addresses.get(str(request.q.qname).rstrip("."))
        if not address:
            reply.header.rcode = RCODE.NXDOMAIN
        elif request.q.qtype == QTYPE.A:
            reply.add_answer(RR(request.q.qname, rdata=A(address), ttl=600))
        return reply

    def _start_postgresql(self):
        """As its image does: one user, one database, and no way in without the password."""
        self._postgresql = self._running.enter_context(running_postgresql(find_postgresql()))
        variables = self.variables("postgresql")
        password = Path(variables["POSTGRES_PASSWORD_FILE"]).read_text().rstrip("\n")
        user, database = map(sql.Identifier, (variables["POSTGRES_USER"], variables["POSTGRES_DB"]))
        with psycopg.connect(self._postgresql.url("postgres"), autocommit=True) as connection:
            connection.execute(sql.SQL("ALTER ROLE {} PASSWORD {}").format(user, password))
            connection.execute(sql.SQL("CREATE DATABASE {}").format(database))
            rules = Path(self._postgresql.folder, "data/pg_hba.conf")
            rules.write_text("local all all scram-sha-256\n")
            connection.execute("SELECT pg_reload_conf()")

    def _start_haproxy(self):
        names = DNSServer(self, "127.0.0.1", 0, logger=DNSLogger(logf=lambda line: None))
        names.start_thread()
        self._running.callback(names.server.server_close)
        self._running.callback(names.stop)
        address = self.addresses["haproxy"] = next(self._free_addresses)
        folder = mounts(self._services["haproxy"])["/usr/local/etc/haproxy"]["source"]
        variables = {
            "LISTEN_ADDRESS": address,
            "NAMESERVER": "{}:{}".format(*names.server.server_address),
        }
        self._start(["haproxy", "-db", "-f", f"{folder}/haproxy.cfg"], variables)
        wait_until(lambda: self._answers(f"http://{address}:8080/readyz"))

    def _start_prometheus(self):
        """It asks the system for names, so its targets are given their addresses."""
        folder = self._folder / "etc-prometheus"
        folder.mkdir()
        for target, volume in mounts(self._services["prometheus"]).items():
            if volume["type"] == "bind":
                shutil.copy(volume["source"], folder / Path(target).relative_to("/etc/prometheus"))
        groups = yaml.safe_load((folder / "targets.yml").read_text())
        for group in groups:
            named = (target.split(":") for target in group["targets"])
            group["targets"] = [f"{self.addresses[name]}:{port}" for name, port in named]
        (folder / "targets.yml").write_text(json.dumps(groups))

        address = self.addresses["prometheus"] = next(self._free_addresses)
        self._start(
            [
                "prometheus",
                f"--config.file={folder}/prometheus.yml",
                f"--storage.tsdb.path={self._folder}/prometheus",
                "--log.level=warn",
                f"--web.listen-address={address}:9090",
            ]
        )
        wait_until(lambda: self._answers(f"http://{address}:9090/-/ready"))

    def _start(self, command, variables=None):
        process = self._running.enter_context(subprocess.Popen(command, env=environment(variables)))
        self._running.callback(process.kill)

    def _answers(self, url):
        try:
            return self._http.get(url).is_success
        except httpx.TransportError:
            return False


@contextmanager
def running_cluster(folder):
    with ExitStack() as running:
        yield LocalCluster(folder, running)
