"""The kinds that run pods from a template."""

from collections.abc import Iterator

from constructs_lib.errors import Finding
from constructs_lib.kinds.builtin.refusals.common import (
    COUNT_OR_PERCENT,
    NOT_NEGATIVE,
    OPTIONAL_LABEL,
    labels,
)
from constructs_lib.kinds.builtin.refusals.cron import is_schedule
from constructs_lib.kinds.builtin.refusals.pods import check_mounts
from constructs_lib.objects.cursor import Cursor
from constructs_lib.objects.rules import LACKING, Must, Rules, one_of, rule
from constructs_lib.objects.tokens import contains_token


@rule
def _selects_its_pods(spec: Cursor) -> Iterator[Finding]:
    selector, own = spec["selector"], spec["template"]["metadata"]["labels"]
    if not selector.present or contains_token([selector.value, own.value]):
        return
    if not any(selector.value.values()):
        yield selector.error("cannot be empty. Give it the labels of the pod template.")
    code = "" if own.present else LACKING
    for key, label in selector["matchLabels"].entries():
        if label.present and own[key].value != label.value:
            yield label.error("the pod template must have this label, with the same value.", code)
    for term in selector["matchExpressions"]:
        label, values = own[term["key"].text], term["values"].value or ()
        holds = {
            "In": label.value in values,
            "NotIn": label.value not in values,
            "Exists": label.present,
            "DoesNotExist": label.absent,
        }
        if not holds.get(term["operator"].text, True):
            yield term.error("the labels of the pod template do not meet it.", code)


@rule
def _mounts(spec: Cursor) -> Iterator[Finding]:
    return check_mounts(spec["template"]["spec"], spec["volumeClaimTemplates"])


@rule
def _job_restarts(spec: Cursor) -> Iterator[Finding]:
    policy = spec["template"]["spec"]["restartPolicy"]
    if policy.empty or policy.text == "Always":
        yield policy.error("must be OnFailure or Never in a Job.", LACKING if policy.empty else "")
    if (
        spec["completionMode"].text == "Indexed"
        and spec["completions"].absent
        and spec["parallelism"].present
    ):
        yield spec["completions"].error("is required in an Indexed Job.", LACKING)


@rule
def _rolls_only_if_rolling(strategy: Cursor) -> Iterator[Finding]:
    if strategy["type"].text not in ("", "RollingUpdate") and strategy["rollingUpdate"].present:
        yield strategy["rollingUpdate"].error("needs the type RollingUpdate. Remove it.")


@rule
def _makes_progress(update: Cursor) -> Iterator[Finding]:
    if all(update[name].value in (0, "0%") for name in ("maxSurge", "maxUnavailable")):
        yield update["maxUnavailable"].error("cannot be 0 where maxSurge is 0.")


@rule
def _deadline(spec: Cursor) -> Iterator[Finding]:
    deadline, ready = spec["progressDeadlineSeconds"], spec["minReadySeconds"].number
    if deadline.present and ready is not None and (deadline.number or 0) <= ready:
        yield deadline.error("must be above minReadySeconds.")


# A StatefulSet's controller overwrites these, so there the server takes anything.
_HOST_NAMES: Rules = {
    "template.spec.hostname": [OPTIONAL_LABEL],
    "template.spec.subdomain": [OPTIONAL_LABEL],
}
_LONG_RUNNING: Rules = {
    "": [_selects_its_pods, _mounts],
    "template.spec.restartPolicy": [one_of("Always")],
    "template.spec.activeDeadlineSeconds": [
        Must(int, lambda _: False, "is only for Jobs and Pods.")
    ],
    "minReadySeconds": [NOT_NEGATIVE],
    "replicas": [NOT_NEGATIVE],
}
_JOB_COUNTS = (
    "parallelism",
    "completions",
    "backoffLimit",
    "activeDeadlineSeconds",
    "ttlSecondsAfterFinished",
)

RULES: dict[str, Rules] = {
    "apps.v1.DeploymentSpec": {
        **_LONG_RUNNING,
        **_HOST_NAMES,
        "": [_selects_its_pods, _mounts, _deadline],
        "revisionHistoryLimit": [NOT_NEGATIVE],
    },
    "apps.v1.DeploymentStrategy": {"": [_rolls_only_if_rolling]},
    "apps.v1.RollingUpdateDeployment": {"": [_makes_progress], "*": COUNT_OR_PERCENT},
    "apps.v1.DaemonSetSpec": {
        **_LONG_RUNNING,
        **_HOST_NAMES,
        "revisionHistoryLimit": [NOT_NEGATIVE],
    },
    "apps.v1.ReplicaSetSpec": {**_LONG_RUNNING, **_HOST_NAMES},
    "apps.v1.StatefulSetSpec": _LONG_RUNNING,
    "apps.v1.StatefulSetUpdateStrategy": {"": [_rolls_only_if_rolling]},
    "batch.v1.JobSpec": {
        "": [_job_restarts, _mounts],
        **_HOST_NAMES,
        **{name: [NOT_NEGATIVE] for name in _JOB_COUNTS},
    },
    "batch.v1.CronJobSpec": {
        "schedule": [
            Must(
                str,
                is_schedule,
                'must be five cron fields, such as "0 3 * * 1-5", or such as @daily.',
            )
        ],
        "startingDeadlineSeconds": [NOT_NEGATIVE],
        "successfulJobsHistoryLimit": [NOT_NEGATIVE],
        "failedJobsHistoryLimit": [NOT_NEGATIVE],
    },
    "core.v1.PodTemplateSpec": {"metadata.labels": [labels]},
}
