"""Runs the component under Wasmtime, with limits on memory and fuel.

Usage: python wasmtime_host.py PATH/TO/component.wasm
"""

import json
import sys

from wasmtime import Config, Engine, Store
from wasmtime.component import Component, Linker

LIMITS = "daily-quota:limits/limits@1.0.0"


class Sandbox:
    def __init__(self, path, memory=64 << 20, fuel=1_000_000_000):
        config = Config()
        config.consume_fuel = True
        self.engine = Engine(config)
        self.component = Component.from_file(self.engine, path)
        self.memory, self.fuel = memory, fuel

    def start(self, interface=LIMITS):
        """A new instance, as a function that calls one of `interface`'s by name."""
        store = Store(self.engine)
        store.set_limits(memory_size=self.memory)
        store.set_fuel(self.fuel)
        instance = Linker(self.engine).instantiate(store, self.component)
        exports = instance.get_export_index(store, interface)

        def call(name, *arguments):
            function = instance.get_func(store, instance.get_export_index(store, name, exports))
            return function(store, *arguments)

        return call

    def refusal(self, question, records):
        """None if the launch may start, and else why not. Any failure refuses."""
        try:
            # Each call gets a new instance, so that a trap spoils no other.
            result = self.start()("may-launch", json.dumps(question), json.dumps(records))
        except Exception as trap:
            return f"check failed: {str(trap).strip().splitlines()[-1].strip()}"
        if result.tag == "err":
            return f"check failed: {result.payload.message}"
        return result.payload and result.payload.message


def example(cost):
    now = "2026-06-10T18:00:00Z"
    leaf = {"per": "week", "unit": "usd", "limit": 20, "reset": "05:00", "timeZone": "UTC"}
    quotas = [{"scope": "budget", "id": "weekly", "leaf": leaf}]
    tokens = {"input": 700, "output": 150, "cacheWrite": 0, "cacheRead": 0}
    records = [{"at": now, "account": "lab", **tokens, "cost": cost}]
    return {"quotas": quotas, "subject": {"account": "lab"}, "now": now}, records


if __name__ == "__main__":
    sandbox = Sandbox(sys.argv[1])
    for cost in (19.99, 20):
        print(sandbox.refusal(*example(cost)) or "allowed")
