"""Runs the component under Wasmtime, with limits on memory and fuel.

Usage: python wasmtime_host.py PATH/TO/component.wasm
"""

import sys

from wasmtime import Config, Engine, Store
from wasmtime.component import Component, Linker, Record, Variant


def record(**fields):
    """A WIT record. Its field names have hyphens where Python's have underscores."""
    value = Record()
    vars(value).update({name.replace("_", "-"): field for name, field in fields.items()})
    return value


class Sandbox:
    def __init__(self, path, memory=64 << 20, fuel=1_000_000_000):
        config = Config()
        config.consume_fuel = True
        self.engine = Engine(config)
        self.component = Component.from_file(self.engine, path)
        self.memory, self.fuel = memory, fuel

    def start(self, interface):
        """A new instance, as a function that calls one of `interface`'s by name."""
        store = Store(self.engine)
        store.set_limits(memory_size=self.memory)
        store.set_fuel(self.fuel)
        instance = Linker(self.engine).instantiate(store, self.component)
        exports = instance.get_export_index(store, f"daily-quota:limit-check/{interface}@2.0.0")

        def call(name, *arguments):
            function = instance.get_func(store, instance.get_export_index(store, name, exports))
            return function(store, *arguments)

        return call

    def call(self, name, question, subject):
        """Each call gets a new instance, so that a trap spoils no other."""
        return self.start("check")(name, question, subject)

    def refusal(self, question, subject):
        """None if the launch may start, and else why not. Any failure refuses."""
        try:
            result = self.call("may-launch", question, subject)
        except Exception as trap:
            return f"check failed: {str(trap).strip().splitlines()[-1].strip()}"
        if result.tag == "err":
            return f"check failed: {result.payload.message}"
        return result.payload and result.payload.message


def example(tokens):
    now = "2026-06-10T18:00:00Z"
    quota = record(id="lab", limit=100, since=now, reset="05:00", time_zone="America/Chicago")
    usage = Variant("known", record(input=tokens, output=0, cache_write=0, cache_read=0))
    records = [record(at=now, account="lab", model_key_id=None, usage=usage)]
    question = record(daily=[quota], keys=[], records=records, lineages=None, now=now, until=None)
    return question, record(account="lab", model_key_id=None)


if __name__ == "__main__":
    sandbox = Sandbox(sys.argv[1])
    for tokens in (99, 100):
        print(sandbox.refusal(*example(tokens)) or "allowed")
