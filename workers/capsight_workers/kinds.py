"""The body of each kind of job."""

from capsight.core.words import JobKind

BODIES = {
    JobKind.TRAIN: "capsight.services.training:train",
    JobKind.TUNE: "capsight.services.tuning:tune_settings",
    JobKind.IMPORT: "capsight.services.server_imports:run",
}
"""By name, since importing one may load torch, which only a worker may do.

Each is called as `body(home, project_name, job_id=…, progress=…, **arguments)`. It is called again
if its worker dies or the database goes away, so it must be safe to repeat.
"""
