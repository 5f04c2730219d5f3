"""All settings. What a site may change comes from the variables listed in docs/configuration.md."""

import os
from pathlib import Path
from urllib.parse import urlsplit

import dj_database_url
import django_stubs_ext
from csp.constants import NONE, SELF

from sciboard.environment import mail_server, sign_in_providers
from sciboard.paths import data_dir
from sciboard.secret_key import stored_secret_key
from scoring import Limits

django_stubs_ext.monkeypatch()

DATA_DIR = data_dir()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)

# A wheel holds templates and styles inside the package; a checkout keeps them at its root.
_PACKAGE = Path(__file__).resolve().parent
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent.parent

DEBUG = False
SECRET_KEY = os.environ.get("SCIBOARD_SECRET_KEY") or stored_secret_key(DATA_DIR)
SITE_URL = os.environ.get("SCIBOARD_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [urlsplit(SITE_URL).hostname])]
CSRF_TRUSTED_ORIGINS = [SITE_URL] if SITE_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SITE_URL.startswith("https://")
ROOT_URLCONF = "sciboard.urls"

INSTALLED_APPS = [
    "sciboard.web",
    "sciboard.accounts",
    "sciboard.competitions",
    "sciboard.teams",
    "sciboard.submissions",
    "sciboard.organizing",
    "sciboard.review",
    "sciboard.studies",
    "sciboard.environments",
    "leaderboard",
    "allauth",
    "allauth.account",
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
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "sciboard.web.uploads.BodySizeMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]

# Storage

if os.environ.get("DATABASE_URL"):
    DATABASES = {"default": dj_database_url.config(conn_max_age=60, conn_health_checks=True)}
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": str(DATA_DIR / "sciboard.sqlite3"),
            "CONN_MAX_AGE": 60,
        }
    }
if DATABASES["default"]["ENGINE"] == "django.db.backends.sqlite3":
    DATABASES["default"]["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL",
        # Take the write lock up front: a reader that turns writer fails at once instead of waiting.
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Rate limits count here, so that they hold across processes.
CACHES = {"default": {"BACKEND": "django.core.cache.backends.db.DatabaseCache", "LOCATION": "sciboard_cache"}}

# No address maps to this folder: views hand out its files after asking the policy.
MEDIA_ROOT = DATA_DIR / "files"

LIMITS = Limits.from_environment()
FILE_UPLOAD_HANDLERS = [
    "sciboard.web.uploads.ArrivalClock",
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "django.core.files.uploadhandler.TemporaryFileUploadHandler",
]

# Scoring

REDIS_URL = os.environ.get("REDIS_URL", "")
BROKER_FILE = DATA_DIR / "broker.sqlite3"
BERTSCORE_ENGINE = os.environ.get("SCIBOARD_BERTSCORE_ENGINE") or "tuned"
LEASE_SECONDS = int(os.environ.get("SCIBOARD_LEASE_SECONDS") or 15)
STALL_SECONDS = int(os.environ.get("SCIBOARD_STALL_SECONDS") or 120)

# Accounts

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "sciboard.accounts.adapter.AccountAdapter"
ACCOUNT_DEFAULT_HTTP_PROTOCOL = urlsplit(SITE_URL).scheme or "http"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*", "password2*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_MAX_EMAIL_ADDRESSES = 5
# Signing up tells whether an address is taken anyway, so the other forms may as well be helpful.
ACCOUNT_PREVENT_ENUMERATION = False
CONTACT_EMAIL = os.environ.get("SCIBOARD_CONTACT_EMAIL", "")

SOCIALACCOUNT_PROVIDERS = sign_in_providers(os.environ)
if SOCIALACCOUNT_PROVIDERS:
    INSTALLED_APPS.append("allauth.socialaccount")
    INSTALLED_APPS += [f"allauth.socialaccount.providers.{name}" for name in SOCIALACCOUNT_PROVIDERS]

# Mail

SENDS_MAIL = bool(os.environ.get("EMAIL_URL"))
if SENDS_MAIL:
    _scheme, EMAIL_HOST, EMAIL_PORT, EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = mail_server(
        os.environ["EMAIL_URL"]
    )
    EMAIL_USE_TLS = _scheme == "smtp+tls"
    EMAIL_USE_SSL = _scheme == "smtps"
else:
    EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = (
    os.environ.get("SCIBOARD_MAIL_FROM") or f"SciBoard <noreply@{urlsplit(SITE_URL).hostname or 'localhost'}>"
)
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[SciBoard] "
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
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}
TIME_ZONE = "UTC"
USE_I18N = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"sciboard": {"level": "INFO"}, "django.request": {"level": "ERROR"}},
}
