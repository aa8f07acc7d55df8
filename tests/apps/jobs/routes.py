from tests.routes import Route, Who, of_team


def of_job(world):
    return [world.job.pk]


ROUTES = {
    "jobs:healthz": Route(Who.ANYONE),
    "jobs:worker_list": Route(Who.VIEWER, of_team),
    "jobs:job_status": Route(Who.VIEWER, of_job),
    "jobs:job_cancel": Route(Who.MEMBER, of_job, "POST"),
    "jobs:job_retry": Route(Who.MEMBER, of_job, "POST"),
}
