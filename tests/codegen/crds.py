"""Small CRDs to generate from."""

TEXT, NUMBER = {"type": "string"}, {"type": "integer"}
PRESERVE = {"x-kubernetes-preserve-unknown-fields": True}


def record(properties, **keywords):
    return {"type": "object", "properties": properties, **keywords}


def array(items, **keywords):
    return {"type": "array", "items": items, **keywords}


def crd(kind="Widget", group="example.test", **specs):
    """One version for each keyword, with that schema for `spec`."""
    versions = [
        {"name": name, "served": True, "schema": {"openAPIV3Schema": record({"spec": spec})}}
        for name, spec in (specs or {"v1": record({"size": NUMBER})}).items()
    ]
    names = {"kind": kind, "plural": f"{kind.lower()}s"}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{names['plural']}.{group}"},
        "spec": {"group": group, "scope": "Namespaced", "names": names, "versions": versions},
    }


def widget(spec, version="v1"):
    metadata = {"name": "a"}
    return {
        "apiVersion": f"example.test/{version}",
        "kind": "Widget",
        "metadata": metadata,
        "spec": spec,
    }
