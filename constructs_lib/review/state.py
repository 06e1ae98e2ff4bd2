"""The objects that a state's resources declare."""

from constructs_lib.deploy.state import SOURCE, Instance, parse_state
from constructs_lib.errors import ConfigError, FieldPath
from constructs_lib.objects.values import JsonObject
from constructs_lib.review.inputs import read_json
from constructs_lib.review.readers import reader_for


def read_state(name: str) -> list[Instance]:
    """The state in a file, or on standard input for `-`."""
    return read_json(name, _finished, SOURCE)


def declaration_of(instance: Instance) -> JsonObject:
    """The declared object. Empty for other resources."""
    reader = reader_for(instance.type)
    return reader.declaration(instance.attributes) if reader else {}


def sensitive_paths_of(instance: Instance) -> list[FieldPath]:
    """The parts of that which are sensitive."""
    reader = reader_for(instance.type)
    return reader.sensitive_paths(instance.attributes, instance.marked) if reader else []


def _finished(data: bytes) -> list[Instance]:
    instances = parse_state(data)
    if deposed := next((each.resource for each in instances if each.is_deposed), None):
        raise ConfigError(f"{deposed}: its replacement is unfinished. Apply the project first.")
    return instances
