from tests.routes import Route, Who

ROUTES = {
    "teams:first_account": Route(Who.ANYONE, lambda world: ["token"]),
    "teams:sign_in": Route(Who.ANYONE),
    "teams:sign_out": Route(Who.SIGNED_IN, method="POST"),
}
