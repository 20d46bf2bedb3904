"""Commands that need no JVM. Each module has a `Settings` class and a `run` function."""
