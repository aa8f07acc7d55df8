"""Settings for both ways to run. What varies comes from the environment; see docs/deployment.md."""

from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from django.utils.csp import CSP

from ocrsite import assets
from ocrsite.home import DATABASE, FILES, data_folder, stored_secret_key

django_stubs_ext.monkeypatch()
env = environ.Env()

HOME = data_folder()
SECRET_KEY = env.str("OCRSITE_SECRET_KEY", "") or stored_secret_key(HOME)
DEBUG = False

# Addresses

PUBLIC_URL = env.str("OCRSITE_PUBLIC_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("OCRSITE_ALLOWED_HOSTS", default=[])]
CSRF_TRUSTED_ORIGINS = []
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname)
    CSRF_TRUSTED_ORIGINS.append(PUBLIC_URL)
API_PATH = "/api/v1/"

# Applications

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "ninja",
    "apps.common",
    "apps.teams",
    "apps.jobs",
    "apps.datasets",
    "apps.zoo",
    "apps.experiments",
    "apps.robustness",
    "apps.classify",
    "apps.sharing",
    "apps.api",
    "apps.home",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "apps.common.middleware.TextGZipMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "apps.teams.middleware.SignInMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "apps.common.middleware.UserErrorMiddleware",
]
ROOT_URLCONF = "ocrsite.urls"
ASGI_APPLICATION = "ocrsite.asgi.application"
TIME_ZONE = "UTC"
USE_I18N = False

# Database, broker and channel layer

DATABASES: dict[str, dict[str, Any]] = {
    "default": env.db("DATABASE_URL")
    if env.str("DATABASE_URL", "")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": HOME / DATABASE}
}
DATABASES["default"]["CONN_HEALTH_CHECKS"] = True
DATABASES["default"].setdefault("OPTIONS", {}).update(
    {
        # A deferred transaction that starts to write fails at once if another is writing.
        "transaction_mode": "IMMEDIATE",
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL",
        "timeout": 30,
    }
    if DATABASES["default"]["ENGINE"].endswith("sqlite3")
    else {"pool": {"min_size": 1, "max_size": 16, "timeout": 10, "reconnect_timeout": 5}}
)

REDIS_URL = env.str("REDIS_URL", "")
CHANNEL_LAYERS: dict[str, dict[str, Any]]
if REDIS_URL:
    CELERY_BROKER_URL = REDIS_URL
    CHANNEL_LAYERS = {
        "default": {
            "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
            "CONFIG": {"hosts": [{"address": REDIS_URL, "socket_connect_timeout": 1}]},
        }
    }
else:
    CELERY_BROKER_URL = f"sqla+sqlite:///{HOME / 'broker.sqlite3'}"
    CHANNEL_LAYERS = {"default": {"BACKEND": "apps.jobs.layer.EmbeddedChannelLayer"}}

# Files

MEDIA_ROOT = HOME / FILES
FILE_UPLOAD_TEMP_DIR = HOME / "tmp"
FILE_UPLOAD_PERMISSIONS = 0o600
MOST_UPLOAD_BYTES = env.int("OCRSITE_MOST_UPLOAD_MB", 4096) * 2**20
# Each says from a request's headers whether it comes from an account, and so may be that large.
UPLOADER_CHECKS = ["apps.common.uploads.has_session", "apps.api.access.has_token"]
DATA_UPLOAD_MAX_NUMBER_FILES = 1000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000

_static_version = assets.static_version()
STATIC_URL = f"/static/{_static_version}/"
STATIC_ROOT = HOME / "cache" / "static" / _static_version
STATICFILES_DIRS = [assets.STATIC, ("plotly", assets.PLOTLY)]
STORAGES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "servestatic.storage.CompressedStaticFilesStorage"},
}
MOST_CACHED_BYTES = env.int("OCRSITE_CACHE_MB", 10_240) * 2**20
if _bucket := env.str("OCRSITE_S3_BUCKET", ""):
    # boto3 finds the server and the keys itself, in AWS_ENDPOINT_URL and its like.
    STORAGES["default"] = {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {"bucket_name": _bucket, "max_memory_size": 2**23},
    }

# Pages

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [assets.TEMPLATES],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "apps.common.templatetags.ui",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "apps.teams.context.team",
            ],
        },
    }
]
FORM_RENDERER = "apps.common.forms.Renderer"
NINJA_PAGINATION_CLASS = "apps.api.paging.Pages"

# Accounts and security

AUTH_USER_MODEL = "teams.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "UserAttributeSimilarity")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "teams:sign_in"
LOGIN_REDIRECT_URL = "home:index"
OPEN_SIGN_UP = env.bool("OCRSITE_SIGN_UP", False)
PASSWORD_RESET_TIMEOUT = 24 * 60 * 60

SENDS_MAIL = bool(env.str("EMAIL_URL", ""))
_smtp = env.email_url_config(env.str("EMAIL_URL", "") or "smtp://localhost")
MAILERS = {
    "default": {
        "OPTIONS": {
            "host": _smtp["EMAIL_HOST"],
            "port": _smtp["EMAIL_PORT"],
            "username": _smtp["EMAIL_HOST_USER"],
            "password": _smtp["EMAIL_HOST_PASSWORD"],
            "use_tls": _smtp.get("EMAIL_USE_TLS"),
            "use_ssl": _smtp.get("EMAIL_USE_SSL"),
            "timeout": 10,
        }
    }
}
DEFAULT_FROM_EMAIL = env.str("OCRSITE_MAIL_FROM", "") or (
    f"ocrsite@{urlsplit(PUBLIC_URL).hostname or 'localhost'}"
)

# Browsers share cookies between the ports of one host, and other Django sites run on localhost.
SESSION_COOKIE_NAME = "ocrsite_session"
CSRF_COOKIE_NAME = "ocrsite_csrf"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PUBLIC_URL.startswith("https://")
# Off unless asked for: behind a proxy that uvicorn does not trust, the redirect would never end.
SECURE_SSL_REDIRECT = env.bool("OCRSITE_HTTPS_ONLY", False)
SECURE_REDIRECT_EXEMPT = ["^healthz$"]
SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60 if SECURE_SSL_REDIRECT else 0
# These two ask for HSTS on every subdomain, which only the domain's owner can promise.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
SECURE_CSP = {
    "default-src": [CSP.SELF],
    # Plotly styles its charts inline, and exports them through data: and blob: images.
    "style-src": [CSP.SELF, CSP.UNSAFE_INLINE],
    "img-src": [CSP.SELF, "data:", "blob:"],
    "base-uri": [CSP.NONE],
    "object-src": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {
        "out": {"class": "logging.StreamHandler", "stream": "ext://sys.stdout", "formatter": "line"}
    },
    "filters": {
        "not_probes": {
            "()": "django.utils.log.CallbackFilter",
            "callback": lambda record: not record.getMessage().endswith(": /healthz"),
        }
    },
    "root": {"handlers": ["out"], "level": "WARNING"},
    "loggers": {
        "apps": {"level": "INFO"},
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR", "filters": ["not_probes"]},
    },
}
