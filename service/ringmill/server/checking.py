"""`ringmill serve --check`: all that start-up would refuse, with nothing left changed."""

from ringmill.keys.places import Place
from ringmill.keys.startup import check_store
from ringmill.server import ports
from ringmill.server.lifecycle import prepare_engines
from ringmill.server.operations.stored_keys import engines_for_keys
from ringmill.server.scheduling.pool import Pool
from ringmill.server.scheduling.routing import Router
from ringmill.server.settings import Settings
from ringmill.server.telemetry.journal import Journal
from ringmill.server.telemetry.logs import Log
from ringmill.server.telemetry.metrics import Metrics
from ringmill_accel.simulation.cache import scratch_cache


def check(settings: Settings) -> None:
    """Raises whatever would stop a server with these settings from starting."""
    log = Log(settings.log_level)
    with scratch_cache():
        engines = prepare_engines(settings)
    metrics = Metrics()
    pool = Pool(engines, settings, metrics)
    Router(pool, settings, metrics)
    engines_for_keys(pool, settings.key_engines)
    Journal(settings)

    lines = ["The settings are sound. Nothing was changed."]
    if check_store(settings.key_location, settings.require_store):
        lines.append(f"  A new, empty key store would be made in {Place.of(settings.key_location)}")
    # They are usually held by the server whose new settings these are.
    lines += [f"  {port} is in use just now" for port in ports.find_busy(settings)]
    log.announce("\n".join(lines)).join(timeout=2)
