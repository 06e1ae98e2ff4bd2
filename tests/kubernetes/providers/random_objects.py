"""Valid objects whose optional parts come and go by chance. Their identities never change."""

from tests.support.objects import route

_WORDS = ["a", "b", "c", "d", "${x}", "%{y}", "1", "true", "", "two\nlines", "杭州", "😀"]


def _some(chance, **fields):
    return {name: value for name, value in fields.items() if chance.random() < 0.6}


def _subset(chance, items, least=0):
    return chance.sample(items, chance.randint(least, len(items)))


def _texts(chance):
    return {key: chance.choice(_WORDS) for key in _subset(chance, ["a", "b.c", "d"])}


def _free_form(chance, depth=3):
    scalars = [None, True, 0, -7, 2**53 + 1, 0.5, *_WORDS]
    shape = chance.random() if depth else 1
    if shape < 0.4:
        return {key: _free_form(chance, depth - 1) for key in _subset(chance, _WORDS[:6])}
    if shape < 0.6:
        return [_free_form(chance, depth - 1) for _ in range(chance.randint(0, 3))]
    return chance.choice(scalars)


def _container(chance, name):
    variables = [{"name": n, "value": chance.choice(_WORDS)} for n in _subset(chance, list("ABC"))]
    return {
        "name": name,
        "image": chance.choice(["app:1", "app:2", "app"]),
        **_some(
            chance,
            env=variables,
            args=_subset(chance, _WORDS[:4]),
            stdin=chance.random() < 0.5,
            resources={"limits": {"cpu": chance.choice(["1000m", "0.5", 2])}},
            readinessProbe=chance.choice([{"httpGet": {"port": 80}}, {"tcpSocket": {"port": 81}}]),
        ),
    }


def _deployment(chance):
    containers = [_container(chance, name) for name in _subset(chance, ["one", "two"], 1)]
    metadata = {"labels": {"app": "a"}, **_some(chance, annotations=_texts(chance))}
    spec = {
        "selector": {"matchLabels": {"app": "a"}},
        "template": {"metadata": metadata, "spec": {"containers": containers}},
        **_some(chance, replicas=chance.randint(0, 3), minReadySeconds=chance.randint(0, 1)),
    }
    return {"apiVersion": "apps/v1", "kind": "Deployment", "spec": spec}


def _service(chance):
    ports = [
        {"name": f"p{port}", "port": port, **_some(chance, targetPort=chance.randint(1, 9))}
        for port in _subset(chance, [80, 443, 8080], 1)
    ]
    spec = {"ports": ports, **_some(chance, type="NodePort", sessionAffinity="ClientIP")}
    return {"apiVersion": "v1", "kind": "Service", "spec": spec}


def _virtual_service(chance):
    def options():
        header = chance.choice([{}, {"exact": "1"}])
        return _some(
            chance, timeout="5s", retries={"attempts": 0}, match=[{"headers": {"x": header}}]
        )

    routes = [route(name, **options()) for name in _subset(chance, ["one", "two", "three"], 1)]
    version = chance.choice(["v1", "v1beta1", "v1alpha3"])
    spec = {"hosts": ["reviews"], "http": routes}
    return {"apiVersion": f"networking.istio.io/{version}", "kind": "VirtualService", "spec": spec}


def _config_map(chance):
    return {"apiVersion": "v1", "kind": "ConfigMap", **_some(chance, data=_texts(chance))}


def _release(chance):
    # Each key keeps its shape: server-side apply itself is unsound where a map becomes a scalar.
    values = _some(chance, items=[_free_form(chance) for _ in range(2)], texts=_texts(chance))
    spec = {"values": {"tag": chance.choice([None, 1, "a"]), **values}}
    return {"apiVersion": "example.com/v1", "kind": "Release", "spec": spec}


def each_kind(chance, copies):
    return [
        {
            **make(chance),
            "metadata": {
                "name": f"copy-{number}",
                "namespace": "cases",
                **_some(chance, labels={"tier": chance.choice("ab")}, annotations=_texts(chance)),
            },
        }
        for make in (_deployment, _service, _virtual_service, _config_map, _release)
        for number in range(copies)
    ]


def with_nulls(value, null):
    if isinstance(value, dict):
        return {key: with_nulls(item, null) for key, item in value.items()}
    if isinstance(value, list):
        return [with_nulls(item, null) for item in value]
    return null if value is None else value
