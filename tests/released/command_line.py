"""Describes the command line: each command's arguments and flags, and the flags' variables."""

import click


def describe_commands(command, name="ringmill", parent=None):
    context = click.Context(command, parent, name, **command.context_settings)
    parameters = command.get_params(context)
    options = [parameter for parameter in parameters if isinstance(parameter, click.Option)]
    arguments = [parameter for parameter in parameters if parameter not in options]

    description = {
        flag: _describe(option)
        for option in options
        for flag in [*option.opts, *option.secondary_opts]
    }
    # An argument has no name on the command line, only a place.
    places = {f"argument {place}": argument for place, argument in enumerate(arguments, 1)}
    description |= {place: _describe(argument) for place, argument in places.items()}
    description["requires"] = [
        *(place for place, argument in places.items() if argument.required),
        *(option.opts[0] for option in options if option.required),
    ]

    commands = {context.command_path: description}
    if isinstance(command, click.Group):
        for subcommand in command.list_commands(context):
            found = command.get_command(context, subcommand)
            commands |= describe_commands(found, subcommand, context)
    return commands


def _describe(parameter):
    is_flag = getattr(parameter, "is_flag", False)
    description = {"values": 0 if is_flag else abs(parameter.nargs)}
    if parameter.multiple or parameter.nargs < 0:
        description["repeats"] = True
    if variables := parameter.envvar:
        description["variables"] = [variables] if isinstance(variables, str) else list(variables)
    if isinstance(parameter.type, click.Choice):
        description["choices"] = [str(choice) for choice in parameter.type.choices]
    if not is_flag and isinstance(parameter.default, int | float | str):
        description["default"] = parameter.default
    return description
