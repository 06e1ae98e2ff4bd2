"""`in_node.js` as a package that jsii can load.

A round trip to Node costs as much as all of an object's rules. The package is put together at
import, and not by jsii's compiler, because it must build on whichever engine the app uses.
"""

import io
import json
import tarfile
from pathlib import Path
from typing import Any

NAME, VERSION = "constructs-lib", "1.0.0"
_TEXT = {"primitive": "string"}


def write_package(path: Path, engine: str) -> None:
    """The same engine gives the same bytes, by which jsii finds it in its cache."""
    identity = {"name": NAME, "version": VERSION}
    # jsii refuses an assembly that does not name a compiler.
    assembly = {
        **identity,
        "schema": "jsii/0.10.0",
        "jsiiVersion": "5.0.0",
        "types": _types(engine),
    }
    files = {
        "package.json": json.dumps({**identity, "engine": engine}).encode(),
        ".jsii": json.dumps(assembly).encode(),
        "index.js": Path(__file__).with_suffix(".js").read_bytes(),
    }
    with tarfile.open(path, "w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(f"package/{name}")
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))


def _types(engine: str) -> dict[str, Any]:
    create = _signature(scope={"fqn": "constructs.Construct"}, id=_TEXT, type=_TEXT, name=_TEXT)
    add = _signature(
        element={"fqn": f"{engine}.TerraformElement"},
        paths=_list_of(_TEXT),
        values=_list_of({"primitive": "any"}),
    )
    classes: dict[str, dict[str, Any]] = {
        "Resource": {"base": f"{engine}.TerraformResource", "initializer": create},
        "Overrides": {"methods": [{"name": "add", "static": True, **add}]},
    }
    return {
        f"{NAME}.{name}": {
            "assembly": NAME,
            "fqn": f"{NAME}.{name}",
            "kind": "class",
            "name": name,
            **members,
        }
        for name, members in classes.items()
    }


def _signature(**types: object) -> dict[str, Any]:
    return {"parameters": [{"name": name, "type": type} for name, type in types.items()]}


def _list_of(element: object) -> dict[str, Any]:
    return {"collection": {"kind": "array", "elementtype": element}}
