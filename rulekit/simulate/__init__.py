"""Makes up labelled dialogs for any ontology."""

from rulekit.simulate.dialogs import simulate
from rulekit.simulate.templates import read_templates

__all__ = ["read_templates", "simulate"]
