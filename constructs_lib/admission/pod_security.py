"""The Pod Security Standards, by level and by version."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from constructs_lib.errors import FieldPath
from constructs_lib.objects.tokens import contains_token, is_token
from constructs_lib.objects.values import dig, select

LEVELS = ("baseline", "restricted")

_CONTAINERS = ("initContainers", "containers", "ephemeralContainers")
_DEFAULT_CAPABILITIES = {
    *("AUDIT_WRITE", "CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL", "MKNOD"),
    *("NET_BIND_SERVICE", "SETFCAP", "SETGID", "SETPCAP", "SETUID", "SYS_CHROOT"),
}
_VOLUMES = (
    "configMap csi downwardAPI emptyDir ephemeral image persistentVolumeClaim projected secret"
)
# Each with the minor version from which it is allowed.
_SYSCTLS = {
    "kernel.shm_rmid_forced": 0,
    **{
        f"net.ipv4.{name}": since
        for since, names in {
            0: "ip_local_port_range ip_unprivileged_port_start ping_group_range tcp_syncookies",
            27: "ip_local_reserved_ports",
            29: "tcp_fin_timeout tcp_keepalive_intvl tcp_keepalive_probes tcp_keepalive_time",
            32: "tcp_rmem tcp_wmem",
            37: "tcp_notsent_lowat tcp_slow_start_after_idle",
        }.items()
        for name in names.split()
    },
}
_SELINUX_TYPES = {
    "": 0,
    "container_t": 0,
    "container_init_t": 0,
    "container_kvm_t": 0,
    "container_engine_t": 31,
}
_PROFILES = ("RuntimeDefault", "Localhost")
_HANDLERS = ("livenessProbe", "readinessProbe", "startupProbe", "lifecycle.*")


class Violation(NamedTuple):
    """A control that a pod does not meet."""

    path: FieldPath
    control: str
    fix: str


def violations(pod: Mapping[str, Any], level: str, minor: int) -> list[Violation]:
    """Those of a Pod or a pod template. A token meets every control."""
    view = _Pod(pod, minor, is_restricted=level == "restricted")
    found = [*view.baseline(), *(view.restricted() if view.is_restricted else ())]
    return list({each.path: each for each in found}.values())


class _Pod:
    def __init__(self, pod: Mapping[str, Any], minor: int, *, is_restricted: bool) -> None:
        self._pod, self._minor, self.is_restricted = pod, minor, is_restricted
        self._containers = [p for field in _CONTAINERS for p in select(pod, f"spec.{field}.*")]
        users, system = dig(pod, "spec", "hostUsers"), dig(pod, "spec", "os", "name")
        self._has_own_users = minor >= 35 and (users is False or is_token(users))
        self._is_windows = minor >= 25 and (system == "windows" or is_token(system))

    def baseline(self) -> Iterator[Violation]:
        minor = self._minor
        for field in ("hostNetwork", "hostPID", "hostIPC"):
            yield from _refused(select(self._pod, f"spec.{field}"), bool, "Host Namespaces")
        yield from _refused(
            select(self._pod, "spec.volumes.*.hostPath"), lambda _: True, "HostPath Volumes"
        )
        yield from _refused(self._in_containers("ports.*.hostPort"), bool, "Host Ports")
        for handler in _HANDLERS if minor >= 34 else ():
            for action in ("httpGet", "tcpSocket"):
                yield from _refused(
                    self._in_containers(f"{handler}.{action}.host"), bool, "Host Probes"
                )
        yield from _refused(self._settings("privileged"), bool, "Privileged Containers")
        yield from _refused(self._settings("windowsOptions.hostProcess"), bool, "HostProcess")
        added = self._settings("capabilities.add.*")
        yield from _refused(added, lambda name: name not in _DEFAULT_CAPABILITIES, "Capabilities")
        sysctls = self._settings("sysctls.*.name")
        yield from _refused(sysctls, lambda name: _SYSCTLS.get(name, minor + 1) > minor, "Sysctls")
        if self.is_restricted or not self._has_own_users:
            yield from _refused(self._settings("procMount"), "Default".__ne__, "/proc Mount Type")
        types = self._settings("seLinuxOptions.type")
        yield from _refused(
            types, lambda name: _SELINUX_TYPES.get(name, minor + 1) > minor, "SELinux"
        )
        for field in ("user", "role"):
            yield from _refused(self._settings(f"seLinuxOptions.{field}"), bool, "SELinux")
        yield from self._profiles("appArmorProfile", "AppArmor")
        yield from self._annotated(
            r"container\.apparmor\.security\.beta\.kubernetes\.io/.*", "AppArmor"
        )
        if minor < 19:
            yield from self._annotated(
                r"(container\.)?seccomp\.security\.alpha\.kubernetes\.io/.*", "Seccomp"
            )
        elif not (self.is_restricted and self._is_windows):
            yield from self._profiles("seccompProfile", "Seccomp")

    def restricted(self) -> Iterator[Violation]:
        minor = self._minor
        for at, source in select(self._pod, "spec.volumes.*.*"):
            if at[-1] != "name" and at[-1] not in _VOLUMES.split() and isinstance(source, dict):
                yield Violation(at, "Volume Types", f"Use one of {_VOLUMES.replace(' ', ', ')}")
        if not self._has_own_users:
            control = "Running as Non-root"
            yield from _refused(
                self._settings("runAsNonRoot"), lambda is_on: not is_on, control, "Set it to true"
            )
            yield from self._unset(("runAsNonRoot",), control, "true", takes_the_pods=True)
            users = self._settings("runAsUser") if minor >= 23 else []
            yield from _refused(
                users, lambda user: user == 0, "Running as Non-root User", "Choose another user"
            )
        if self._is_windows:
            return
        if minor >= 8:
            field, control = "allowPrivilegeEscalation", "Privilege Escalation"
            yield from _refused(self._settings(field), bool, control, "Set it to false")
            yield from self._unset((field,), control, "false", takes_the_pods=False)
        if minor >= 19:
            yield from self._unset(
                ("seccompProfile", "type"), "Seccomp", "RuntimeDefault", takes_the_pods=True
            )
        if minor >= 22:
            yield from _refused(
                self._settings("capabilities.add.*"), "NET_BIND_SERVICE".__ne__, "Capabilities"
            )
            for at, container in self._containers:
                path = ("securityContext", "capabilities", "drop")
                dropped = dig(container, *path) or []
                if (
                    not _is_token_on(container, path)
                    and not contains_token(dropped)
                    and "ALL" not in dropped
                ):
                    yield Violation((*at, *path), "Capabilities", 'Set it to ["ALL"]')

    def _in_containers(self, pattern: str) -> list[tuple[FieldPath, Any]]:
        return [pair for at, each in self._containers for pair in select(each, pattern, at)]

    def _settings(self, pattern: str) -> list[tuple[FieldPath, Any]]:
        """In the security context of the pod and of each container."""
        inner = f"securityContext.{pattern}"
        return [*select(self._pod, f"spec.{inner}"), *self._in_containers(inner)]

    def _profiles(self, field: str, control: str) -> Iterator[Violation]:
        types = self._settings(f"{field}.type")
        return _refused(
            types, lambda name: name not in _PROFILES, control, "Set it to RuntimeDefault"
        )

    def _annotated(self, keys: str, control: str) -> Iterator[Violation]:
        found = (
            p
            for p in select(self._pod, "metadata.annotations.*")
            if re.fullmatch(keys, str(p[0][-1]))
        )
        allowed = "|(runtime|docker)/default|localhost/.*"
        return _refused(found, lambda value: not re.fullmatch(allowed, str(value)), control)

    def _unset(
        self, field: FieldPath, control: str, value: str, *, takes_the_pods: bool
    ) -> Iterator[Violation]:
        def is_set(holder: Any) -> bool:
            return dig(holder, *path) is not None or _is_token_on(holder, path)

        path = ("securityContext", *field)
        if not (takes_the_pods and is_set(self._pod.get("spec"))):
            fix = f"Set it to {value}" + (", here or for the whole pod" if takes_the_pods else "")
            yield from (
                Violation((*at, *path), control, fix) for at, c in self._containers if not is_set(c)
            )


def _refused(
    found: Any, is_refused: Any, control: str, fix: str = "Remove it"
) -> Iterator[Violation]:
    return (Violation(path, control, fix) for path, value in found if is_refused(value))


def _is_token_on(holder: Any, path: FieldPath) -> bool:
    return any(is_token(dig(holder, *path[:length])) for length in range(len(path) + 1))
