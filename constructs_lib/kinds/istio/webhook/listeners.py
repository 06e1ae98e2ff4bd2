"""Gateway and Sidecar: ports, the hosts behind them, and their TLS."""

import re
from collections.abc import Iterator

from constructs_lib.errors import Finding
from constructs_lib.kinds.istio.rules import is_port
from constructs_lib.kinds.istio.webhook import syntax
from constructs_lib.kinds.istio.webhook.common import CONNECTION_POOL, PORT, PORT_NAME, PROTOCOL
from constructs_lib.objects.cursor import Cursor
from constructs_lib.objects.rules import Must, Rules, Table, distinct, needs, rule

_FILES = ("serverCertificate", "privateKey", "caCertificates")
_REFERENCES = ("credentialName", "credentialNames", "tlsCertificates")
_MUTUAL = ("MUTUAL", "OPTIONAL_MUTUAL")
_PASSTHROUGH = ("", "PASSTHROUGH", "AUTO_PASSTHROUGH")
_ENDPOINT = re.compile(r"(?:127\.0\.0\.1|0\.0\.0\.0|\[::1?\]|):\+?0*([0-9]{1,5})")


def _is_dotted_host(host: str) -> bool:
    is_partial = host.startswith("*") and not host.startswith("*.")
    return host == "*" or ("." in host and not is_partial and syntax.is_wildcard_host(host))


def _is_server_host(text: str) -> bool:
    namespace, host = text.split("/", 1) if "/" in text else ("*", text)
    is_host = _is_dotted_host(host) or ("." in host and syntax.is_ip(host))
    return is_host and bool(namespace in ("*", ".") or syntax.is_label(namespace))


def _is_egress_host(text: str) -> bool:
    namespace, _, host = text.partition("/")
    return _is_dotted_host(host) and bool(
        namespace in ("*", ".", "~") or syntax.is_label(namespace)
    )


def _is_default_endpoint(text: str) -> bool:
    match = _ENDPOINT.fullmatch(text)
    return is_port(int(match[1])) if match else not text or syntax.is_socket(text)


@rule
def _certificates(tls: Cursor) -> Iterator[Finding]:
    if tls["mode"].unknown:
        return
    mode = tls["mode"].text
    if mode == "ISTIO_MUTUAL":
        why = "ISTIO_MUTUAL uses the mesh's own certificates."
        yield from tls.forbid((*_FILES, *_REFERENCES), why, "server-tls")
        return
    sources = [name for name in _REFERENCES if tls[name].filled]
    if tls["serverCertificate"].filled and tls["privateKey"].filled:
        sources.append("serverCertificate")
    for name in sources[1:]:
        yield tls[name].error(f"cannot be set beside {sources[0]}.", "certificate-sources")
    if mode not in _PASSTHROUGH:
        if tls["credentialName"].is_set or tls["credentialNames"].is_set:
            return
        pairs = tls["tlsCertificates"] if tls["tlsCertificates"].is_set else [tls]
        wanted = [pair[name] for pair in pairs for name in _FILES[:2]]
        for field in [*wanted, *([tls["caCertificates"]] if mode in _MUTUAL else [])]:
            if field.empty:
                yield field.error(f"{mode} needs it, or a credentialName.", "server-tls")
    if mode == "SIMPLE" or tls["credentialName"].filled:
        why = "needs a mutual mode and certificate files."
        yield from tls.forbid(["caCrl"], why, "server-tls")


@rule
def _port_and_bind(listener: Cursor) -> Iterator[Finding]:
    bind, port = listener["bind"], listener["port"]
    yield from port.forbid(["targetPort"], "has no effect here.", "invalid-port")
    if bind.unknown or not port.present:
        return
    takes_socket = "ingress" not in listener.path and listener["captureMode"].text != "IPTABLES"
    if takes_socket and syntax.is_socket(bind.text):
        yield from port.forbid(["number"], "a socket has no port number.", "invalid-port")
        return
    if bind.text and not syntax.is_ip(bind.text):
        yield bind.error(f"must be an IP address{' or a socket' * takes_socket}.", "invalid-bind")
    elif (number := port["number"].number) is not None:
        yield from PORT.check(number, port["number"].path)


@rule
def _tls_suits_the_protocol(server: Cursor) -> Iterator[Finding]:
    protocol, tls = server["port"]["protocol"].text.upper(), server["tls"]
    if protocol in syntax.TLS_LIKE:
        if tls.absent:
            yield tls.error(f"is required on a {protocol} port.", "server-tls")
    elif protocol in syntax.HTTP_LIKE:
        if tls["mode"].text not in _PASSTHROUGH:
            yield tls["mode"].error(f"{protocol} has no TLS. Use the protocol HTTPS.", "server-tls")
        yield from tls.forbid(_FILES, f"{protocol} has no TLS.", "server-tls")
    elif protocol in syntax.PROTOCOLS and tls.present:
        yield tls.error(f"{protocol} has no TLS. Use the protocol TLS.", "server-tls")


@rule
def _ingress_tls(listener: Cursor) -> Iterator[Finding]:
    tls, protocol = listener["tls"], listener["port"]["protocol"]
    if not tls.present:
        return
    unsupported = ("subjectAltNames", "httpsRedirect", *_REFERENCES)
    yield from tls.forbid(unsupported, "a Sidecar does not take it.", "sidecar-tls")
    if tls["mode"].text in ("ISTIO_MUTUAL", "AUTO_PASSTHROUGH"):
        yield tls["mode"].error("must be SIMPLE, MUTUAL or PASSTHROUGH.", "sidecar-tls")
    if not protocol.unknown and protocol.text.upper() not in syntax.TLS_LIKE:
        yield protocol.error("must be HTTPS or TLS where there is tls.", "sidecar-tls")


@rule
def _sidecar_ports(spec: Cursor) -> Iterator[Finding]:
    egress = list(spec["egress"])
    for listener in egress[:-1]:
        if listener["port"].absent:
            yield listener.error("only the last listener can lack a port.", "sidecar-listener")
    for listeners in (spec["ingress"], egress):
        yield from distinct((each["port"]["number"] for each in listeners), "sidecar-listener")
    sockets = (
        each["bind"] for each in egress if each["port"].present and each["port"]["number"].empty
    )
    yield from distinct(sockets, "sidecar-listener")


@rule
def _egress_proxy(policy: Cursor) -> Iterator[Finding]:
    proxy = policy["egressProxy"]
    if not proxy.present:
        return
    is_named = proxy["host"].unknown or syntax.is_fqdn(proxy["host"].text)
    if not policy["mode"].unknown and policy["mode"].text != "ALLOW_ANY":
        yield proxy.error("needs the mode ALLOW_ANY beside it.", "egress-proxy")
    elif not is_named or proxy["port"].absent:
        yield proxy.error("needs a DNS name as its host, and a port.", "egress-proxy")


_SERVER: Rules = {
    "": [needs("hosts", code="empty-spec"), _port_and_bind, _tls_suits_the_protocol],
    "hosts.*": [
        Must(
            str,
            _is_server_host,
            "must be *, an IP address, or a DNS name with a dot whose first label may be *. "
            "A namespace, . or * and a slash may come first.",
            "invalid-host",
        )
    ],
    "port": [needs("name", code="port-name"), needs("protocol", code="invalid-protocol")],
    "port.protocol": [PROTOCOL],
    "tls": [_certificates],
}
_SIDECAR_LISTENER: Rules = {
    "": [_port_and_bind],
    "port.name": [
        Must(str, lambda n: not n or syntax.is_label(n), PORT_NAME.message, PORT_NAME.code)
    ],
    "port.protocol": [PROTOCOL],
}

RULES: dict[str, Rules] = {
    "Gateway": {
        "metadata.name": [
            Must(
                str,
                syntax.is_label,
                "must have no dots, and 63 characters at most.",
                "gateway-name",
            )
        ],
        "spec": [
            needs("servers", code="empty-spec"),
            rule(lambda spec: distinct((s["port"]["name"] for s in spec["servers"]), "port-name")),
        ],
        "spec.servers.*": [Table(_SERVER)],
    },
    "Sidecar": {
        "spec": [
            needs(
                "ingress",
                "egress",
                "outboundTrafficPolicy",
                "inboundConnectionPool",
                code="empty-spec",
            ),
            _sidecar_ports,
        ],
        "spec.egress.*": [needs("hosts", code="empty-spec"), Table(_SIDECAR_LISTENER)],
        "spec.egress.*.hosts.*": [
            Must(
                str,
                _is_egress_host,
                "must be namespace/host. The first may be *, . or ~. The second is *, or a DNS "
                "name with a dot whose first label may be *.",
                "invalid-host",
            )
        ],
        "spec.ingress.*": [Table(_SIDECAR_LISTENER), _ingress_tls],
        "spec.ingress.*.connectionPool": [CONNECTION_POOL],
        "spec.ingress.*.defaultEndpoint": [
            Must(
                str,
                _is_default_endpoint,
                "must be a socket, or a port on 127.0.0.1, 0.0.0.0, [::1] or [::].",
                "sidecar-listener",
            )
        ],
        "spec.ingress.*.tls": [_certificates],
        "spec.inboundConnectionPool": [CONNECTION_POOL],
        "spec.outboundTrafficPolicy": [_egress_proxy],
    },
}
