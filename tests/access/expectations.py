"""Who may open each route. A route that is not listed here fails the access test."""

ORGANIZER = {"organizer"}
TEAM = ORGANIZER | {"teammate"}
SIGNED_IN = TEAM | {"rival", "other organizer"}
ANYONE = SIGNED_IN | {"visitor"}
NOBODY = set()

#: By route name, or by a prefix that ends in `*`. The longest match decides.
AUDIENCES = {
    # The site
    "home": ANYONE,
    "healthz": ANYONE,
    "metrics": NOBODY,
    "account_*": ANYONE,
    "socialaccount_*": ANYONE,
    "accounts/social/*": ANYONE,
    "delete_account": SIGNED_IN,
    "tokens": SIGNED_IN,
    "revoke_token": {"teammate"},
    "first_staff": NOBODY,
    "admin*": NOBODY,
    # A competition
    "competition": ANYONE,
    "terms": ANYONE,
    "page": ANYONE,
    "announcements": ANYONE,
    "board": ANYONE,
    "overall*": ANYONE,
    "result": ANYONE,
    "embed": ANYONE,
    "charts": ANYONE,
    "chart": ANYONE,
    "run": ANYONE,
    "compare": ANYONE,
    "explorer*": ANYONE,
    "track_statistics*": ANYONE,
    "board_file": ANYONE,
    "systems_file": ANYONE,
    "result_file": ANYONE,
    "run_file": ANYONE,
    "archive": ORGANIZER,
    "report_item": NOBODY,
    "template": ANYONE,
    "inputs": ANYONE,
    "images": ANYONE,
    "image": ANYONE,
    # Teams. Each person gets their own team's page, or the form to make one.
    "team": SIGNED_IN,
    "accept_terms": SIGNED_IN,
    "rename_team": SIGNED_IN,
    "invite": SIGNED_IN,
    "invitation": ANYONE,
    "remove_member": {"teammate"},
    "revoke_invitation": {"teammate"},
    "upload": SIGNED_IN,
    "submission": TEAM,
    "submission_file": TEAM,
    "withdraw": TEAM,
    "pick_primary": TEAM,
    # Studies. The organizer is the one person in the world's study.
    "studies": SIGNED_IN,
    "study_invitation": ANYONE,
    "study": ORGANIZER,
    "study_item": ORGANIZER,
    "study_figure": ORGANIZER,
    # Organizers
    "organize_home": SIGNED_IN,
    "organize_new": ORGANIZER | {"other organizer"},
    "organize_new_from_gold": ORGANIZER | {"other organizer"},
    "import_bundle": ORGANIZER | {"other organizer"},
    "organize*": ORGANIZER,
    "export_bundle": ORGANIZER,
    # The world's job exports its bundle.
    "job*": ORGANIZER,
    "*_job": ORGANIZER,
    # These take their token in a header of their own, and serve only public gold.
    "environments:*": NOBODY,
    "environments:health": ANYONE,
    # The API
    "api:api-root": NOBODY,
    "api:openapi-json": ANYONE,
    "api:openapi-view": ANYONE,
    "api:list_competitions": ANYONE,
    "api:get_competition": ANYONE,
    "api:get_template": ANYONE,
    "api:get_inputs": ANYONE,
    "api:get_images": ANYONE,
    "api:get_leaderboard": ANYONE,
    "api:get_overall": ANYONE,
    "api:create_submission": SIGNED_IN,
    "api:list_submissions": SIGNED_IN,
    "api:check_submission": SIGNED_IN,
    "api:get_quota": SIGNED_IN,
    "api:get_submission": TEAM,
    "api:add_submission_details": TEAM,
    "api:withdraw_submission": TEAM,
    "api:pick_primary": TEAM,
}

#: Query strings that are walked besides the bare address. `{name}` is filled in from the world's ids.
QUERIES = {
    "board": ["slice=topic:usual", "slice=topic:rare", "slice=undeclared:kind 1", "fact.model=Sample"],
    "board_file": ["breakdown=topic", "breakdown=undeclared", "slice=topic:usual"],
    "compare": ["a={submissions}&b={rival_run}"],
    "explorer": ["q=question", "show=unsolved", "run={submissions}&show=wrong"],
    "explorer_item": ["id=q0"],
    "report_item": ["id=q0"],
    "run_file": ["breakdown=topic"],
    "track_statistics_file": ["by=topic", "by=undeclared"],
    "image": ["thumbnail"],
    "organize_gold_item": ["id=q0"],
    "organize_remove_verdicts": ["by=person"],
}
