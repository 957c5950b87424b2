// Import this before the package, to see the memory of the instances that it makes.

export const instances = [];

WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(module, imports) {
    super(module, imports);
    instances.push(this);
  }
};

/** The bytes of linear memory that the newest instance has. */
export const wasmBytes = () => instances.at(-1).exports.memory.buffer.byteLength;
