"""Answers the calls on standard input with the component under Wasmtime, as JSON."""

import json
import re
import sys

from wasmtime.component import Variant
from wasmtime_host import Sandbox, example, record


def kebab(name):
    return re.sub("[A-Z]", lambda letter: "-" + letter[0].lower(), name)


def typed(fields):
    if "bigint" in fields:
        return int(fields["bigint"])
    if fields.get("tag") in ("known", "unknown"):
        return Variant(fields["tag"], fields["val"])
    # Wasmtime tells the cases of a turn's id apart by their Python types.
    if "tag" in fields:
        return fields["val"]
    return record(**{kebab(name): value for name, value in fields.items()})


def plain(value):
    def camel(name):
        return re.sub("-(.)", lambda letter: letter[1].upper(), name)

    return {camel(name): field for name, field in vars(value).items()}


def outcome(result):
    value = result.payload if isinstance(result, Variant) else result
    is_error = hasattr(value, "code") and not hasattr(value, "entry")
    return {"error": value.code} if is_error else {"answer": value}


def ask_ledger(name, question, subject):
    call = sandbox.start("ledgers")
    ledger = call("[constructor]ledger")
    # The answer of a failed append is left unread: the question must give it again.
    call("[method]ledger.append", ledger, question.records)
    return call(f"[method]ledger.{name}", ledger, question, subject)


path = sys.argv[1]
sandbox = Sandbox(path)
calls = json.load(sys.stdin, object_hook=typed)
large, subject = example(0)
large.records *= 30_000
print(
    json.dumps(
        {
            "fromLists": [outcome(sandbox.call(kebab(name), *rest)) for name, *rest in calls],
            "fromLedgers": [outcome(ask_ledger(kebab(name), *rest)) for name, *rest in calls],
            "badInput": sandbox.refusal(*example(2**64 - 1)),
            "outOfFuel": Sandbox(path, fuel=1000).refusal(*example(0)),
            "outOfMemory": Sandbox(path, memory=2 << 20).refusal(large, subject),
        },
        default=plain,
    )
)
