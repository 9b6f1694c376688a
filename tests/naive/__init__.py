"""The language's definitions, followed to the letter, to test the engine against.

It lists every combination of choices, so it serves only tiny ontologies. It shares the syntax tree
and the data model with the engine, and nothing else.
"""
