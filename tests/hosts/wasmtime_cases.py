"""Answers the calls on standard input with the component under Wasmtime, as JSON."""

import json
import re
import sys

from wasmtime.component import Record, Variant
from wasmtime_host import Sandbox, example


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
    record = Record()
    vars(record).update({kebab(name): value for name, value in fields.items()})
    return record


def plain(value):
    def camel(name):
        return re.sub("-(.)", lambda letter: letter[1].upper(), name)

    return {camel(name): field for name, field in vars(value).items()}


def outcome(result):
    value = result.payload if isinstance(result, Variant) else result
    is_error = hasattr(value, "code") and not hasattr(value, "entry")
    return {"error": value.code} if is_error else {"answer": value}


def check_list(name, question, subject):
    return sandbox.start("daily-quota:limit-check/check@2.0.0")(name, question, subject)


def check_ledger(name, question, subject):
    call = sandbox.start("daily-quota:limit-check/ledgers@2.0.0")
    ledger = call("[constructor]ledger")
    # The answer of a failed append is left unread: the question must give it again.
    call("[method]ledger.append", ledger, question.records)
    return call(f"[method]ledger.{name}", ledger, question, subject)


def limits_list(name, question, records):
    """Wasmtime tells JSON from packed records by their Python types."""
    if isinstance(records, Record):
        records.numbers = [float("nan" if one is None else one) for one in records.numbers]
    return sandbox.start()(name, question, records)


def limits_ledger(name, question, records):
    call = sandbox.start()
    ledger = call("[constructor]ledger")
    call("[method]ledger.append", ledger, records)
    return call(name, question, ledger)


def limits_pruned(name, question, records, before):
    call = sandbox.start()
    ledger = call("[constructor]ledger")
    call("[method]ledger.append", ledger, records)
    keep_from = outcome(call("[method]ledger.keep-from", ledger, question))["answer"]
    call("[method]ledger.prune", ledger, before or keep_from)
    seen = {"keepFrom": keep_from, "size": call("[method]ledger.size", ledger)}
    seen["afterPrune"] = outcome(call(name, question, ledger))
    call("[method]ledger.clear", ledger)
    call("[method]ledger.append", ledger, records)
    return {**seen, "afterRefill": outcome(call(name, question, ledger))}


WAYS = [check_list, check_ledger, limits_list, limits_ledger, limits_pruned]
WAYS = {way.__name__: way for way in WAYS}
path = sys.argv[1]
sandbox = Sandbox(path)
calls = json.load(sys.stdin, object_hook=typed)
question, records = example(20)
found = {
    "outcomes": [outcome(WAYS[way](kebab(name), *rest)) for way, name, *rest in calls],
    "badInput": sandbox.refusal(*example(None)),
    "outOfFuel": Sandbox(path, fuel=1000).refusal(question, records),
    "outOfMemory": Sandbox(path, memory=2 << 20).refusal(question, records * 30_000),
}
print(json.dumps(found, default=plain))
