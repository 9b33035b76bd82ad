import re
import subprocess

import pytest

from tests.deploy.prometheus import ALERTS


@pytest.mark.deploy
def test_every_alert_passes_its_unit_tests():
    cases = ALERTS.with_suffix(".test.yml")
    subprocess.run(["promtool", "check", "rules", "--lint-fatal", ALERTS], check=True)
    subprocess.run(["promtool", "test", "rules", cases], check=True)
    tested = set(re.findall(r"alertname: (\w+)\n.*\n +exp_alerts", cases.read_text()))
    assert tested == set(re.findall(r"alert: (\w+)", ALERTS.read_text()))
