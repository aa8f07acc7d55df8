from django.contrib.auth.views import LogoutView
from django.urls import include, path

from apps.teams.views import accounts, invitations, members, passwords

of_a_team = [
    path("rename/", members.team_rename, name="team_rename"),
    path("leave/", members.team_leave, name="team_leave"),
    path("members/", members.member_list, name="member_list"),
    path("members/<int:pk>/role/", members.member_set_role, name="member_set_role"),
    path("members/<int:pk>/remove/", members.member_remove, name="member_remove"),
    path("members/<int:pk>/reset/", members.member_reset, name="member_reset"),
    path("invitations/", invitations.invitation_create, name="invitation_create"),
    path("invitations/<uuid:pk>/revoke/", invitations.invitation_revoke, name="invitation_revoke"),
]

app_name = "teams"
urlpatterns = [
    path("welcome/<token>/", accounts.first_account, name="first_account"),
    path("sign-up/", accounts.sign_up, name="sign_up"),
    path("sign-in/", accounts.SignIn.as_view(), name="sign_in"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("join/<secret>/", invitations.invitation, name="invitation"),
    path("account/", passwords.account, name="account"),
    path("password/", passwords.password_forgotten, name="password_forgotten"),
    path("password/<uidb64>/<token>/", passwords.PasswordSet.as_view(), name="password_set"),
    path("teams/new/", members.team_create, name="team_create"),
    path("t/<slug:team>/", include(of_a_team)),
]
