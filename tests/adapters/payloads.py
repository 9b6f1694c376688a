"""Builds what Rasa and Lex send."""

from rulekit.model.act import spell_acts


def guesses(turn):
    """The n-best list, with its acts as text."""
    return {spell_acts(guess.acts): round(guess.score, 4) for guess in turn.user}


def entity(name, value, confidence=None, **more):
    scored = {} if confidence is None else {"confidence_entity": confidence}
    return {"entity": name, "value": value, "start": 0, "end": 4, **scored, **more}


def parse(*entities, text="", **intents):
    ranking = [{"name": name, "confidence": confidence} for name, confidence in intents.items()]
    return {"text": text, "intent": ranking[0], "intent_ranking": ranking, "entities": [*entities]}


def slot(said, *resolved):
    resolved = list(resolved or [said])
    value = {"originalValue": said, "interpretedValue": resolved[0], "resolvedValues": resolved}
    return {"shape": "Scalar", "value": value}


def interpretation(name, confidence=None, answer="None", **slots):
    intent = {"name": name, "slots": slots, "state": "InProgress", "confirmationState": answer}
    return {"intent": intent} | ({} if confidence is None else {"nluConfidence": confidence})


def transcription(text, confidence, intent, **slots):
    return {
        "transcription": text,
        "transcriptionConfidence": confidence,
        "resolvedContext": {"intent": intent},
        "resolvedSlots": slots,
    }
