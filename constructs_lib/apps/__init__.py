"""A service, a worker or a scheduled job in one call, composed of the other constructs."""

from constructs_lib.apps.application import Application
from constructs_lib.apps.deployed import DeployedApplication, Worker
from constructs_lib.apps.options import AppOptions, Storage
from constructs_lib.apps.scheduled_job import ScheduledJob
from constructs_lib.apps.web_service import WebService

__all__ = [
    "AppOptions",
    "Application",
    "DeployedApplication",
    "ScheduledJob",
    "Storage",
    "WebService",
    "Worker",
]
