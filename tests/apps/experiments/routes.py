from tests.routes import Route, Who, of_team


def of_run(world):
    return [world.run.pk]


def of_experiment(world):
    return [world.run.experiment_id]


def a_form(world):
    return {"version": world.version.pk, "recipes": "knn"}


ROUTES = {
    "experiments:experiment_list": Route(Who.VIEWER, of_team),
    "experiments:experiment_create": Route(Who.MEMBER, of_team, "POST", a_form),
    "experiments:experiment_create form": Route(Who.MEMBER, of_team),
    "experiments:run_count": Route(Who.MEMBER, of_team, "POST", a_form),
    "experiments:recipe_form": Route(Who.MEMBER, lambda world: [world.team.slug, "cnn"]),
    "experiments:run_list": Route(Who.VIEWER, of_team),
    "experiments:run_compare": Route(
        Who.VIEWER, of_team, data=lambda world: {"runs": world.run.pk}
    ),
    "experiments:experiment_detail": Route(Who.VIEWER, of_experiment),
    "experiments:experiment_edit": Route(Who.MEMBER, of_experiment, "POST"),
    "experiments:experiment_cancel": Route(Who.MEMBER, of_experiment, "POST"),
    "experiments:comment_list": Route(Who.VIEWER, of_experiment),
    "experiments:comment_add": Route(
        Who.MEMBER, of_experiment, "POST", lambda world: {"text": "Hm"}
    ),
    "experiments:run_detail": Route(Who.VIEWER, of_run),
    "experiments:run_edit": Route(Who.MEMBER, of_run, "POST"),
    "experiments:run_clone": Route(Who.MEMBER, of_run, "POST", lambda world: {"seed": 1}),
}
