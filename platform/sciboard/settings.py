"""All settings. What a site may change comes from the variables listed in docs/configuration.md."""

import os
from email.utils import formataddr
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
from csp.constants import NONE, SELF

from sciboard.config import variables
from sciboard.config.paths import data_dir
from sciboard.config.secret_key import stored_secret_key

django_stubs_ext.monkeypatch()

DATA_DIR = data_dir()
try:
    DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    SECRET_KEY = os.environ.get("SCIBOARD_SECRET_KEY") or stored_secret_key(DATA_DIR)
except OSError as _error:
    raise variables.BadSetting(f"SCIBOARD_DATA_DIR must be a folder that can be written: {_error}") from None

# A wheel holds templates and styles inside the package; a checkout keeps them at its root.
_PACKAGE = Path(__file__).resolve().parent
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent.parent
CLIENT_PROJECT_DIR = _ASSETS / "client"

DEBUG = False
SITE_NAME = " ".join(os.environ.get("SCIBOARD_SITE_NAME", "").split()) or "SciBoard"
SITE_URL = variables.origin("SCIBOARD_URL")
# `sciboard serve` tells its own processes, for the links in mail of a site without SCIBOARD_URL.
SERVED_AT = os.environ.get("_SCIBOARD_SERVED_AT", "http://127.0.0.1:8000")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [urlsplit(SITE_URL).hostname])]
CSRF_TRUSTED_ORIGINS = [SITE_URL] if SITE_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = SITE_URL.startswith("https://")
SECURE_SSL_HOST = urlsplit(SITE_URL).netloc
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if SECURE_SSL_REDIRECT else 0
# These two ask for HSTS on subdomains and in browsers' own lists, which would bind hosts that are not ours.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
TRUSTED_PROXIES = variables.networks("SCIBOARD_TRUSTED_PROXIES", "127.0.0.1, ::1")
ROOT_URLCONF = "sciboard.urls"

INSTALLED_APPS = [
    "sciboard.web",
    "sciboard.accounts",
    "sciboard.jobs",
    "sciboard.mail",
    "sciboard.competitions",
    "sciboard.chat",
    "sciboard.teams",
    "sciboard.submissions",
    "sciboard.notifications",
    "sciboard.verdicts",
    "sciboard.baselines",
    "sciboard.drafting",
    "sciboard.data_releases",
    "sciboard.judging",
    "sciboard.organizing",
    "sciboard.staff",
    "sciboard.bundles",
    "sciboard.review",
    "sciboard.studies",
    "sciboard.environments",
    "leaderboard",
    "allauth",
    "allauth.account",
    # Even without a provider, so that its tables outlast one that is dropped.
    "allauth.socialaccount",
    "ninja",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
]

MIDDLEWARE = [
    "sciboard.operations.proxy.behind_proxy",
    "sciboard.operations.middleware.log_requests",
    "sciboard.operations.middleware.serve_probes",
    "sciboard.web.odd_input.OddInputMiddleware",
    "sciboard.web.errors.DamagedFileMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "sciboard.operations.rate_limits.RateLimitMiddleware",
    "sciboard.operations.body_limits.BodySizeMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "sciboard.accounts.provider_errors.UnreachableProviderMiddleware",
]

# Storage

DATABASES = {"default": variables.database(DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Allauth counts here. Past the most entries, 300 by default, Django drops counts that are still in use.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "sciboard_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}

# No address maps to this folder: views hand out its files after asking the access rules.
MEDIA_ROOT = Path(os.environ.get("SCIBOARD_FILES_DIR") or DATA_DIR / "files").expanduser().resolve()
STORAGES = {
    "default": variables.file_storage(),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

LIMITS = variables.limits()
CHECK_SECONDS = variables.whole_number("SCIBOARD_MAX_CHECK_SECONDS", 8)
CHECK_BYTES = variables.whole_number("SCIBOARD_MAX_CHECK_BYTES", 2**30)
SILENT_CLIENT_SECONDS = variables.whole_number("SCIBOARD_SILENT_CLIENT_SECONDS", 30)
DATA_UPLOAD_MAX_NUMBER_FILES = 5
FILE_UPLOAD_HANDLERS = [
    "sciboard.web.uploads.ArrivalClock",
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "django.core.files.uploadhandler.TemporaryFileUploadHandler",
]

# Jobs

REDIS_URL = variables.redis_url()
BROKER_FILE = DATA_DIR / "broker.sqlite3"
BERTSCORE_ENGINE = variables.choice("SCIBOARD_BERTSCORE_ENGINE", "tuned", "reference")
LEASE_SECONDS = variables.whole_number("SCIBOARD_LEASE_SECONDS", 15)
STALL_SECONDS = variables.whole_number("SCIBOARD_STALL_SECONDS", 120)
JOB_SECONDS = variables.whole_number("SCIBOARD_JOB_SECONDS", 6 * 3600)
ENDPOINTS = variables.named_endpoints()

# Accounts

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "sciboard.mail.account_adapter.MailingAccountAdapter"
ACCOUNT_FORMS = {"reset_password": "sciboard.accounts.forms.OwnerResetForm"}
ACCOUNT_DEFAULT_HTTP_PROTOCOL = urlsplit(SITE_URL).scheme or "http"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*", "password2*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_MAX_EMAIL_ADDRESSES = 5
# Signing up tells whether an address is taken anyway, so the other forms may as well be helpful.
ACCOUNT_PREVENT_ENUMERATION = False
CONTACT_EMAIL = os.environ.get("SCIBOARD_CONTACT_EMAIL", "")

SOCIALACCOUNT_ADAPTER = "sciboard.accounts.adapter.ProviderAdapter"
SOCIALACCOUNT_PROVIDERS = variables.sign_in_providers(os.environ)
INSTALLED_APPS += [f"allauth.socialaccount.providers.{name}" for name in SOCIALACCOUNT_PROVIDERS]

# Rate limits

_PER_MINUTE = {
    "sign_ins": 200,
    "sign_ups": 100,
    "resets": 30,
    "uploads": 240,
    "api": 6000,
    "anonymous_api": 60_000,
}
RATE_LIMITS = {
    name: variables.whole_number(f"SCIBOARD_RATE_{name.upper()}", default, least=0)
    for name, default in _PER_MINUTE.items()
}
WRONG_PASSWORD_SECONDS = 300
_WRONG_PASSWORDS = variables.whole_number("SCIBOARD_RATE_WRONG_PASSWORDS", 10, least=0)
# Only its limits on one account. Those on an address refuse requests that merely arrive together.
ACCOUNT_RATE_LIMITS = {
    "login": None,
    "signup": None,
    "reset_password_from_key": None,
    "reset_password": "5/m/key",
    "login_failed": f"{_WRONG_PASSWORDS}/{WRONG_PASSWORD_SECONDS}s/key" if _WRONG_PASSWORDS else None,
}

# Mail

SENDS_MAIL = bool(os.environ.get("EMAIL_URL"))
if SENDS_MAIL:
    _scheme, EMAIL_HOST, EMAIL_PORT, EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = variables.mail_server(
        os.environ["EMAIL_URL"]
    )
    EMAIL_USE_TLS = _scheme == "smtp+tls"
    EMAIL_USE_SSL = _scheme == "smtps"
else:
    EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = os.environ.get("SCIBOARD_MAIL_FROM") or formataddr(
    (SITE_NAME, "noreply@" + (urlsplit(SITE_URL).hostname or "localhost").encode("idna").decode())
)
ACCOUNT_EMAIL_SUBJECT_PREFIX = f"[{SITE_NAME}] "
# Never mandatory: a mail that is slow to arrive must not keep a team from its deadline.
ACCOUNT_EMAIL_VERIFICATION = "optional" if SENDS_MAIL else "none"

# Pages

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["sciboard.web.templatetags.site"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
# Serve from where the files are installed, so that there is no collectstatic step.
WHITENOISE_USE_FINDERS = True
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "base-uri": [NONE],
        # Browsers apply this to redirects too, and signing in through another service takes several.
        "form-action": None if SOCIALACCOUNT_PROVIDERS else [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}
TIME_ZONE = "UTC"
USE_I18N = False

# Operating

WEB_PROCESSES = variables.whole_number("SCIBOARD_WEB_PROCESSES", 2)
METRICS_TOKEN = os.environ.get("SCIBOARD_METRICS_TOKEN", "")
LOG_FORMAT = variables.choice("SCIBOARD_LOG_FORMAT", "text", "json")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "text": {"()": "sciboard.config.logs.TextFormatter"},
        "json": {"()": "sciboard.config.logs.JsonFormatter"},
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": LOG_FORMAT}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "sciboard": {"level": "INFO"},
        # A line for each would push the logins and the warnings off a terminal.
        "sciboard.request": {"level": "INFO" if LOG_FORMAT == "json" else "WARNING"},
        "django.request": {"level": "ERROR"},
        "gunicorn.error": {"handlers": [], "propagate": True},
        # Celery's pool, which keeps its records from the root logger.
        "multiprocessing": {"handlers": ["stderr"], "level": "ERROR", "propagate": False},
    },
}
