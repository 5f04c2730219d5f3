pytest_plugins = ["tests.model_cache", "tests.support.site", "tests.support.browser", "tests.support.servers"]
