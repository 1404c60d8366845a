"""The shape of the source, as docs/architecture.md gives it."""

import ast
import re
import tomllib
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import protdex

ROOT = Path(__file__).parents[1]
# From the bottom up: each part imports only itself and those before it.
ORDER = {
    "indexer": "errors lazy atomic_files extras native pool files article text markup references readers inputs "
    "segments schema codec toc store scan",
    "lookup": "rows trees shipped spelling tables genes tagger collier models linking corrections mentions stored "
    "search reports output annotated",
    "training": "records gold mining evaluation tagger collier linking shipping",
}
LAYERS = [f"protdex.{top}.{part}" for top, parts in ORDER.items() for part in parts.split()]


def module_name(path):
    parts = path.relative_to(ROOT).with_suffix("").parts
    return ".".join(parts if parts[0] == "protdex" else ("protdex", *parts)).removesuffix(".__init__")


FILES = {module_name(path): path for top in (*ORDER, "protdex") for path in (ROOT / top).rglob("*.py")}
TREES = {name: ast.parse(path.read_text("utf-8")) for name, path in FILES.items()}
PACKAGES = [name for name, path in FILES.items() if path.name == "__init__.py"]


def imports(module):
    """Those inside functions too."""
    found = set()
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.Import):
            found |= {each.name for each in node.names}
        elif isinstance(node, ast.ImportFrom):
            found |= {name if (name := f"{node.module}.{each.name}") in FILES else node.module for each in node.names}
    return found & FILES.keys()


def layer(module):
    part = ".".join(module.split(".")[:3])
    return LAYERS.index(part) if module.count(".") > 1 and module.split(".")[1] in ORDER else len(LAYERS)


def test_imports_go_one_way():
    upwards = [
        (module, imported)
        for module in FILES
        for imported in imports(module)
        if layer(imported) > layer(module) and imported not in (f"protdex.{top}" for top in ORDER)
    ]
    assert upwards == []


def test_no_modules_import_each_other_in_a_circle():
    # `protdex` itself imports each public name on first use, and only names them to type checkers.
    graph = {module: imports(module) for module in FILES if module != "protdex"}
    assert set(TopologicalSorter(graph).static_order()) == FILES.keys()


def test_a_package_is_small_and_its_init_only_says_what_it_is_for():
    sizes = Counter(name.rpartition(".")[0] for name in FILES if name not in PACKAGES)
    assert max(sizes.values()) <= 15
    assert [name for name in PACKAGES if len(TREES[name].body) > 1] == ["protdex", "protdex.cli"]


def test_every_package_is_installed_and_has_a_heading():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["packages"]
    assert set(PACKAGES) <= set(listed)
    headings = re.findall(r"(?m)^#+ `([\w/]+)/`", (ROOT / "docs/architecture.md").read_text("utf-8"))
    assert {module_name(ROOT / each / "__init__.py") for each in headings} == set(PACKAGES)


def test_a_class_name_has_one_meaning():
    names = Counter(
        node.name.lstrip("_") for tree in TREES.values() for node in tree.body if isinstance(node, ast.ClassDef)
    )
    assert [name for name, count in names.items() if count > 1] == []


def test_type_checkers_see_the_names_that_programs_get():
    declared = {
        each.name: node.module
        for node in ast.walk(TREES["protdex"])
        if isinstance(node, ast.ImportFrom)
        for each in node.names
        if each.asname
    }
    assert declared == {name: getattr(protdex, name).__module__ for name in dir(protdex)}
