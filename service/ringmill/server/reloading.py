"""Follows the config file: its routes and shadows change at once, and the rest needs a restart."""

import logging

from ringmill.server.scheduling.routing import Router
from ringmill.server.settings import Settings, reread_settings
from ringmill.watched import Watched

_RELOADED = ("tokens", "routes", "shadows")

_log = logging.getLogger("ringmill")


def follow_rules(settings: Settings, router: Router) -> Watched[None]:
    def load() -> None:
        now = reread_settings(settings)
        router.follow(now.routes, now.shadows)
        then, edited = settings.in_file, now.in_file
        changed = {name for name in then | edited if then.get(name) != edited.get(name)}
        for event, names in (
            ("restart_needed", changed.difference(_RELOADED, settings.overridden)),
            ("edit_overridden", changed & settings.overridden),
        ):
            if names:
                _log.warning(event, extra={"fields": {"settings": sorted(names)}})

    return Watched("routes", [settings.config], load)
