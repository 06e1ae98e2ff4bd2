"""Addresses, URLs, versions and certificates, read as the webhooks' Go code reads them."""

import binascii
import re
from base64 import b64decode
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from urllib.parse import SplitResult, urlsplit

_NUMBER = r"(0|[1-9][0-9]*)"
_SEMVER = re.compile(
    rf"v?{_NUMBER}\.{_NUMBER}\.{_NUMBER}(?:-[0-9A-Za-z.-]+)?(?:\+[0-9A-Za-z.-]+)?",
)
_KUBERNETES_VERSION = re.compile(r"v?([0-9]{1,9})\.([0-9]{1,9})(?:[^0-9].*)?")
_HOST_AND_PORT = re.compile(r"(?:\[([^\[\]]*)\]|([^:\[\]]*)):([^:\[\]]*)")
_URL_HOST = re.compile(r"(?:\[[^\]\s]*\]|[^\s\\^`{|}]*?)(?::[0-9]*)?")
_SIZE = re.compile(r"([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)(?:([kKMGTPE])(i)?)?")
_PEM_BLOCK = re.compile(r"^-----BEGIN ([^\n]*)-----\s*\n(.*?)^-----END \1-----", re.M | re.S)


def parse_ip(text: str) -> IPv4Address | IPv6Address | None:
    """The address, or None. Go takes no IPv6 zone."""
    try:
        return None if "%" in text else ip_address(text)
    except ValueError:
        return None


def parse_cidr(text: str) -> IPv4Network | IPv6Network | None:
    """The network of `address/bits`, or None. Host bits may be set."""
    address, _, bits = text.partition("/")
    try:
        return ip_network(text, strict=False) if parse_ip(address) and bits.isdigit() else None
    except ValueError:
        return None


def is_port(text: str) -> bool:
    """Whether `text` is a number from 1 to 65535."""
    return re.fullmatch(r"\+?[0-9]{1,18}", text) is not None and 1 <= int(text) <= 65535


def split_host_port(text: str) -> tuple[str, str] | None:
    """The two halves of `host:port` or `[host]:port`."""
    match = _HOST_AND_PORT.fullmatch(text)
    return (match[1] or match[2] or "", match[3]) if match else None


def parse_request_url(text: str) -> SplitResult | None:
    """An absolute URL or an absolute path, or None for anything else."""
    if re.search(r"[\x00-\x1f\x7f]|^ |^[^?]*%(?![0-9A-Fa-f]{2})", text):
        return None
    try:
        url = urlsplit(text)
    except ValueError:
        return None
    host = url.netloc.rpartition("@")[2]
    has_bad_port = re.search(r":[^:\]]*[^0-9:\]][^:\]]*$", host) is not None
    if url.scheme and (has_bad_port or not _URL_HOST.fullmatch(host)):
        return None
    return url if url.scheme or text.startswith("/") else None


def parse_semver(text: str) -> tuple[int, int, int] | None:
    """Major, minor and patch of an EKS Anywhere version."""
    match = _SEMVER.fullmatch(text) if len(text) < 256 else None
    return (int(match[1]), int(match[2]), int(match[3])) if match else None


def parse_kubernetes_version(text: str) -> tuple[int, int] | None:
    """Major and minor of a Kubernetes version."""
    match = _KUBERNETES_VERSION.fullmatch(text)
    return (int(match[1]), int(match[2])) if match else None


def parse_bytes(text: str) -> float | None:
    """The bytes in a quantity such as `4Gi` or `5G`. None for what is no size."""
    match = _SIZE.fullmatch(text)
    if not match:
        return None
    power = " KMGTPE".index((match[2] or " ").upper())
    return float(match[1]) * float((1024 if match[3] else 1000) ** power)


def names_version(image: str, version: str) -> bool:
    """Whether an image's name has the version's digits: `1-33`, `1_33` and `133` all do."""
    return re.sub("[-_.]", "", version) in re.sub("[-_.]", "", image)


def pem_blocks(text: str) -> list[bytes]:
    """The content of each PEM block that decodes."""
    blocks = []
    for _, body in _PEM_BLOCK.findall(text):
        try:
            blocks.append(b64decode("".join(body.split()), validate=True))
        except (binascii.Error, ValueError):
            continue
    return blocks


def is_certificate(der: bytes) -> bool:
    """Whether `der` is an X.509 certificate."""
    import ssl  # Slow to import, and few configs have a certificate.

    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=der)
    except (ssl.SSLError, ValueError):
        return False
    return True
