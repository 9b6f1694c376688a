"""All that is public is documented in full, and can be imported from where it is public."""

import ast
import importlib
import inspect
import itertools
import re
import textwrap
import typing

import pytest

PACKAGES = ["rulekit", *(f"rulekit.{n}" for n in ("adapters", "decide", "explain", "testing"))]
EXPORTS = {
    f"{package.__name__}.{name}": getattr(package, name)
    for package in map(importlib.import_module, PACKAGES)
    for name in package.__all__
    if name != "__version__"
}


def public_members(cls):
    """All its methods and properties or, if it says that others may change, those that it names."""
    doc = " ".join(cls.__doc__.split())
    for name, member in vars(cls).items():
        named = f"`{name}`" in doc or "and may change." not in doc
        if named and not name.startswith("_") and not inspect.ismemberdescriptor(member):
            yield name, getattr(cls, name)


PUBLIC = EXPORTS | {
    f"{path}.{name}": member
    for path, cls in EXPORTS.items()
    if inspect.isclass(cls)
    for name, member in public_members(cls)
}
FUNCTIONS = {p: f for p, f in PUBLIC.items() if inspect.isfunction(f) or inspect.ismethod(f)}


def source_of(thing):
    return ast.parse(textwrap.dedent(inspect.getsource(thing))).body[0]


def listed(thing):
    """The names under Args and Attributes."""
    sections = re.findall(r"(?m)^(?:Args|Attributes):\n((?:    .*\n?)+)", inspect.getdoc(thing))
    return re.findall(r"(?m)^    \**(\w+): ", "".join(sections))


@pytest.mark.parametrize("path", PUBLIC)
def test_it_has_a_summary_line(path):
    assert (PUBLIC[path].__doc__ or "").split("\n")[0].endswith(".")


@pytest.mark.parametrize("path", FUNCTIONS)
def test_a_function_tells_its_arguments_result_and_errors(path):
    function = FUNCTIONS[path]
    signature, doc = inspect.signature(function), inspect.getdoc(function)
    assert listed(function) == [name for name in signature.parameters if name != "self"]
    if signature.return_annotation is not None:
        assert re.search(r"(?m)^(Returns|Yields):$", doc)
    if any(isinstance(node, ast.Raise) for node in ast.walk(source_of(function))):
        assert "\nRaises:\n" in doc


BUILT_BY_USERS = {
    path: cls
    for path, cls in EXPORTS.items()
    if inspect.isclass(cls)
    and "__init__" in vars(cls)
    and typing.Protocol not in cls.__bases__
    and "Get one from" not in cls.__doc__
}


@pytest.mark.parametrize("path", BUILT_BY_USERS)
def test_a_class_tells_each_argument_in_its_docstring_or_under_the_field(path):
    cls = BUILT_BY_USERS[path]
    under_fields = [
        field.target.id
        for field, after in itertools.pairwise(source_of(cls).body)
        if isinstance(field, ast.AnnAssign) and isinstance(after, ast.Expr)
    ]
    assert inspect.signature(cls).parameters.keys() - {*listed(cls), *under_fields} == set()


def classes_in(annotation):
    yield from [annotation] if inspect.isclass(annotation) else []
    for argument in typing.get_args(annotation):
        yield from classes_in(argument)


def test_every_type_that_is_returned_is_exported():
    returned = {typing.get_type_hints(function).get("return") for function in FUNCTIONS.values()}
    classes = {cls for annotation in returned for cls in classes_in(annotation)}
    ours = {cls for cls in classes if cls.__module__.startswith("rulekit")}
    assert {cls.__name__ for cls in ours} >= {"Belief", "State", "WhyNot"}
    assert ours - set(EXPORTS.values()) == set()
