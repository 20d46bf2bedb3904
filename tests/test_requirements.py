import ast
import re
import sys
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]


def imported():
    for path in [*ROOT.glob("dravlid/**/*.py"), *ROOT.glob("jobs/*.py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


def test_every_imported_library_is_declared_with_a_lowest_version():
    setup = (ROOT / "setup.py").read_text(encoding="utf-8")
    declared = set(map(canonicalize_name, re.findall(r"""["']([\w.-]+)(?:\[\w+\])?>=""", setup)))
    modules = set(imported()) - sys.stdlib_module_names - {"dravlid"}
    owners = packages_distributions()
    missing = {m for m in modules if not declared & set(map(canonicalize_name, owners.get(m, [m])))}
    assert "numpy" in modules and not missing
