pytest_plugins = [
    "tests.model_cache",
    "tests.support.site",
    "tests.support.browser",
    "tests.support.servers",
    "tests.support.mail_server",
    "tests.support.identity_provider",
]


def pytest_make_parametrize_id(val, argname):
    """Short, and the same in each parallel process: a zip's bytes hold the time that it was made."""
    if isinstance(val, bytes):
        return argname
    return ascii(val[:40])[1:-1] if isinstance(val, str) else None
