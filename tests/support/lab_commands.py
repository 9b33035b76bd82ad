"""Runs `ringmill lab` in this process."""

import json

from click.testing import CliRunner

from ringmill.cli import main


def lab(command, *more, status=0):
    """`command` is split at spaces; each of `more` is one argument."""
    arguments = ["lab", *command.split(), *map(str, more)]
    result = CliRunner(env={"COLUMNS": "80"}).invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def lab_json(command, *more, status=0):
    return json.loads(lab(command, *more, "--json", status=status).stdout)


def write_design(folder, verilog, more=""):
    """A manifest for the module `tiny`, which can be synthesized but has no port."""
    (folder / "tiny.sv").write_text(verilog)
    manifest = folder / "manifest.toml"
    manifest.write_text(
        'top = "tiny"\ncommand_set = "ring"\nclock_mhz = 100\n'
        f'sources = ["ringmill:ram.sv", "tiny.sv"]\n{more}'
    )
    return manifest
