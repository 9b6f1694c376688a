"""Reads ontologies: rulekit's own, spreadsheets and Rasa domains."""
